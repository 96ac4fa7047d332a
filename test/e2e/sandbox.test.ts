import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { migrateToReftable } from '../git/fixtures.ts';
import { signWith, startRegistry, startServer, userWithThings } from '../sandbox/world.ts';
import { makeFleet, scripted } from '../support/fleet.ts';
import { checkoutAt, makeRepo, scratch } from '../support/repo.ts';
import { sleeper } from '../support/sleeper.ts';

const TEMP = realpathSync(tmpdir());
const OUTSIDE_TEMP = realpathSync('/var/tmp');
const confined = (sandbox: unknown = true) => ({ agents: { scripted: { ...scripted(), sandbox } } });

/** The stage is always in the temp folder, where a sandbox can write. */
function fleetIn(folder: string, config = {}, files = undefined) {
  const stage = scratch();
  vi.stubEnv('TMPDIR', folder);
  const repo = makeRepo({ name: "Zoë's shop", files });
  vi.unstubAllEnvs();
  const fleet = makeFleet({ repo, config, env: { STAGE: stage } });
  const { write } = checkoutAt(stage);
  const staged = (name) => (existsSync(join(stage, name)) ? readFileSync(join(stage, name), 'utf8') : '');
  return {
    ...fleet,
    write,
    staged,
    async build(script = 'build', ...options) {
      write({ 'builder.sh': script });
      await fleet.init();
      await fleet.add('a', undefined, ...options);
      await fleet.ok('dispatch', 'a');
    },
  };
}

describe.each([
  ['under', TEMP],
  ['outside', OUTSIDE_TEMP],
])('with a repository and a home %s the temp folder', (_, folder) => {
  test.each(['setup', 'checks'])("a line of %s harms nothing of the user's", async (key) => {
    const fleet = fleetIn(folder, {
      [key]: ['sh "$STAGE/mistakes" >>"$STAGE/said" 2>&1; mkdir -p own ~/.cache/own'],
    });
    const user = userWithThings(fleet);
    fleet.write({ mistakes: user.mistakes });
    await fleet.build();
    await fleet.reaches('a', 'built');
    expect(fleet.staged('said')).toContain('tried 42');
    expect(user.harm(fleet.staged('said'))).toEqual([]);
  });

  test.for(['loose refs', 'a reftable'])(
    'a command agent that asks for it harms nothing, and commits with %s',
    async (format, { skip }) => {
      const fleet = fleetIn(folder, confined());
      if (format === 'a reftable') migrateToReftable(fleet.repo, skip);
      fleet.env.PATH = process.env.PATH;
      const [user, other] = [userWithThings(fleet), await startServer()];
      const calls = ["--noproxy '*'", "--noproxy ''", "--noproxy '' --proxytunnel"].map(
        (way) => `curl -sm9 ${way} ${other.url}`,
      );
      fleet.write({ mistakes: [user.mistakes, ...calls].join('\n') });
      await fleet.build(
        'sh "$STAGE/mistakes" >"$STAGE/said" 2>&1; commit first; git rebase -f HEAD~ && build',
      );
      await fleet.reaches('a', 'built');
      expect([...user.harm(fleet.staged('said')), ...other.asked]).toEqual([]);
      expect(fleet.staged('said')).toContain(`"sandbox": {"hosts": ["${other.address}"]}`);
      await fleet.ok('approve', 'a', '--sha', (await fleet.unit('a')).headSha);
      await fleet.ok('merge', 'a');
      expect(fleet.repo.git('show', 'test/integration:a.txt')).toBe('a 1');
    },
  );
});

test.each([
  ['a check under "sandbox": false', { sandbox: false, checks: ['sh "$STAGE/try"'] }, 'build'],
  ['a command agent that does not ask for one', {}, 'sh "$STAGE/try"; build'],
])('%s has no sandbox', async (_, config, script) => {
  const fleet = fleetIn(TEMP, config);
  fleet.write({ try: 'echo free >~/mark' });
  await fleet.build(script);
  await fleet.reaches('a', 'built');
  expect(existsSync(join(fleet.env.HOME, 'mark'))).toBe(true);
});

test.each([
  ['mkdir -p ~/.tool && echo >~/.tool/state', { write: ['~/.tool'] }],
  [`node -e "fs.writeFileSync(os.homedir() + '/data/rows', '')"`, { write: ['~/data'] }],
  ['cat ~/.aws/config', { read: ['~/.aws'] }],
])('when the sandbox fails `%s`, the line that it gives makes it pass', async (line, sandbox) => {
  const fleet = fleetIn(OUTSIDE_TEMP, { setup: [line] });
  checkoutAt(fleet.env.HOME).write({ '.aws/config': '', 'data/other': '' });
  fleet.write({ 'builder.sh': 'build' });
  await fleet.init();
  await fleet.add('a');
  await fleet.run('dispatch', 'a');
  await fleet.reaches('a', 'stopped');
  expect(JSON.parse(`{${/"sandbox": \{.*?\}/.exec(fleet.ledger())}}`)).toEqual({ sandbox });

  fleet.configure({ setup: [line], sandbox });
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');
});

test('`hide` hides, and a failure of its own is not laid at the door of the sandbox', async () => {
  const fleet = fleetIn(TEMP, {
    setup: ['cat ~/notes 2>/dev/null; cat missing'],
    sandbox: { hide: ['~/notes'] },
  });
  checkoutAt(fleet.env.HOME).write({ notes: 'my diary\n' });
  await fleet.init();
  await fleet.add('a');
  await fleet.run('dispatch', 'a');
  await fleet.reaches('a', 'stopped');
  expect(fleet.ledger()).toContain('missing');
  expect(fleet.ledger()).not.toContain('"sandbox"');
  expect((await execa('grep', ['-r', 'my diary', fleet.paths.state], { reject: false })).stdout).toBe('');
});

test("checks reach a server on loopback and a socket such as Docker's; an agent, the database that they are pointed at", async () => {
  const [database, socket] = [await startServer(), join(scratch(), 'engine.sock')];
  const engine = createServer((_, response) => response.end()).listen(socket);
  onTestFinished(() => void engine.close());
  await once(engine, 'listening');
  const checks = [`curl -f ${database.url}/check`, `curl -f --unix-socket ${socket} http://localhost/`];
  const fleet = fleetIn(OUTSIDE_TEMP, { checks, ...confined() });
  fleet.env.DATABASE_URL = `postgres://${database.address}/shop`;
  await fleet.build(`curl -f ${database.url}/agent; build`);
  await fleet.reaches('a', 'built');
  expect(database.asked).toEqual(['/agent', '/check']);
});

test("a command agent reaches its model and installs from the user's mirror, and so does setup", async () => {
  const [model, mirror] = [await startServer(), await startRegistry()];
  const files = { 'package.json': '{}', '.gitignore': 'node_modules\n' };
  const config = {
    setup: ['npm install --no-package-lock'],
    checks: [`node -e "require('left')"`],
    ...confined(),
  };
  const fleet = fleetIn(OUTSIDE_TEMP, config, files);
  checkoutAt(fleet.env.HOME).write({
    '.npmrc': `registry=${mirror.url}\naudit=false\nupdate-notifier=false\n`,
  });
  fleet.env.OPENAI_BASE_URL = `${model.url}/v1`;
  await fleet.build(
    'curl -f "$OPENAI_BASE_URL" && npm install --no-package-lock left && git add package.json && build',
  );
  expect((await fleet.reaches('a', 'built')).evidence.checks).toBe(1);
  expect(model.asked).toEqual(['/v1']);
});

test.each(['ssh', 'gpg'] as const)(
  'a commit is signed through %s-agent, though the key is hidden',
  async (kind) => {
    const fleet = fleetIn(OUTSIDE_TEMP, confined());
    Object.assign(fleet.env, await signWith(kind, fleet));
    await fleet.build('cat ~/.ssh/signing ~/.gnupg/private-keys-v1.d/* >"$STAGE/keys"; build');
    const { branch } = await fleet.reaches('a', 'built');
    expect(fleet.repo.git('cat-file', 'commit', branch)).toContain('gpgsig');
    expect(fleet.staged('keys')).toBe('');
  },
);

test('a sandboxed builder delegates a criterion without the journal', async () => {
  const fleet = fleetIn(TEMP, confined());
  fleet.write({ manifest: '{"criteria": [{"id": "C1", "status": "delegated", "to": "b"}]}' });
  await fleet.build('gate go; build --manifest "$STAGE/manifest"', '--criterion', 'It adds up');
  await fleet.add('b');
  fleet.write({ go: '' });
  await fleet.reaches('a', 'built');
});

test('a sandboxed agent has the terminal and its Node options, answers Ctrl-C itself, and leaves no daemon', async () => {
  const fleet = fleetIn(TEMP, confined());
  fleet.env.NODE_OPTIONS = '--no-warnings';
  const daemon = sleeper();
  await fleet.build(`(env -i setsid ${daemon.command} &); trap 'echo "$NODE_OPTIONS" >"$STAGE/heard"' INT
test -t 0 && echo yes >"$STAGE/ready"; gate go; build`);
  await expect.poll(() => fleet.staged('ready')).toBe('yes\n');
  await expect.poll(daemon.running).toBe(1);
  await execa('tmux', ['-S', fleet.paths.tmuxSocket, 'send-keys', '-t', (await fleet.pane('a')).id, 'C-c']);
  await expect.poll(() => fleet.staged('heard')).toBe('--no-warnings\n');
  fleet.write({ go: '' });
  expect((await fleet.reaches('a', 'built')).attempts).toHaveLength(1);
  await expect.poll(daemon.running).toBe(0);
});

test('where the sandbox does not start, doctor, init and the header say so, nothing is loosened, and checks still run', async () => {
  const bin = checkoutAt(scratch());
  bin.write({
    bwrap: '#!/bin/sh\necho "bwrap: No permissions to create a new namespace" >&2; exit 1\n',
    claude: '#!/bin/sh\nuntil [ "$1" = --settings ]; do shift; done; cp "$2" "$STAGE/settings"; sleep 3600\n',
  });
  await execa('chmod', ['+x', 'bwrap', 'claude'], { cwd: bin.dir });
  const fleet = fleetIn(TEMP, { checks: ['true'] });
  expect(await fleet.ok('doctor')).toContain('sandbox: on for setup and checks; off for scripted');

  fleet.env.PATH = `${bin.dir}:${fleet.env.PATH}`;
  const said = /No sandbox can be had: .*No permissions to create a new namespace.*\n\s*To mend it: \S/;
  expect(await fleet.ok('doctor')).toMatch(said);
  expect(await fleet.init()).toMatch(said);
  await fleet.openDashboard().shows('no sandbox: ');

  fleet.write({ 'builder.sh': 'build' });
  await fleet.add('a');
  await fleet.add('b', undefined, '--agent', 'claude');
  await fleet.ok('dispatch', 'a', 'b');
  expect((await fleet.reaches('a', 'built')).evidence.checks).toBe(1);
  await expect.poll(() => fleet.staged('settings')).toContain('Bash(git status *)');
  expect(JSON.parse(fleet.staged('settings')).permissions.allow).not.toContain('Bash');
});

test("setup may fetch and install hooks, and the user's hooks stay as they were", async () => {
  const hooks = '"$(git rev-parse --git-common-dir)/hooks"';
  const setup = ['git fetch -q origin', `test -e ${hooks}/post-merge && echo false >${hooks}/pre-push`];
  const fleet = fleetIn(OUTSIDE_TEMP, { setup, checks: ['git rev-parse origin/main'] });
  const remote = makeRepo();
  fleet.repo.git('remote', 'add', 'origin', remote.dir);
  fleet.repo.write({ '.git/hooks/post-merge': '' });

  await fleet.build();

  await fleet.reaches('a', 'built');
  expect(existsSync(join(fleet.repo.dir, '.git/hooks/pre-push'))).toBe(false);
});
