import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Unreachable } from '../../src/hosts/interface.ts';
import { checkoutAt, makeRepo, scratch } from '../support/repo.ts';
import { COMMIT, DIST, makeLink, waitFor } from './support/link.ts';

const DONE = `${COMMIT} && "$PANEFLEET" done --summary Finished`;
const NOTE = '"$PANEFLEET" checkpoint --file -';
const check = (workplace, link, more) =>
  workplace.check({ run: 'run', name: 'check', sha: link.head(), own: [] }, link.setting(more));

test('an attempt and a check run on a host, over one connection, and leave nothing running', async () => {
  const repo = makeRepo({ files: { 'big.bin': randomBytes(400_000).toString('base64') } });
  const link = await makeLink({
    repo,
    config: { checks: ['echo "checked on $MACHINE"; test -e later.txt'] },
  });
  const { workplace, launch } = link.connect();

  const onLine = [];
  const [failure] = (await check(workplace, link, { onLine: (line) => onLine.push(line.log) })).ran;
  expect(failure).toMatchObject({ outcome: 'failed', log: expect.stringContaining(link.paths.state) });
  expect([onLine, readFileSync(failure.log, 'utf8')]).toEqual([[failure.log], 'checked on box\n']);

  const script = `cat "$(sed 's/See //' "$PANEFLEET_PROMPT_FILE")"; read -r line; echo "got $line"; ${waitFor('go')}; ${DONE}`;
  const { ref, pane, worktree, observed, reports } = await launch('a', script, `See ${failure.log}`);
  const frames = [];
  const endFrames = workplace.streamScreens([ref], (_, text) => frames.push(text));
  await expect.poll(() => frames.at(-1)).toContain('checked on box');
  const refusal = new Error('The journal is full.');
  await expect(
    observed.send('never', () => {
      throw refusal;
    }),
  ).rejects.toBe(refusal);
  await observed.send('hello', () => {});
  expect(await workplace.screen(ref, false)).toContain('got hello');
  endFrames();

  link.open('go');
  await expect.poll(() => reports).toMatchObject([{ kind: 'done', is: 'commit' }]);
  const [{ sha }] = reports;
  expect(repo.git('log', '-1', '--format=%ae', sha)).toBe(repo.git('config', 'user.email'));
  expect(await workplace.close({ ...ref, pane, worktree })).toMatchObject({ survivors: [] });
  expect(readFileSync(link.paths.transcript('run', ref.key), 'utf8')).toContain('got hello');
  expect(await workplace.tip(worktree.branch)).toBe(sha);
  expect(workplace.worktrees()).toEqual([worktree]);
  expect(await workplace.retire({ ...worktree, safe: [sha], copy: [] })).toBe(null);

  const before = link.host.relay.bytes();
  repo.commit({ 'later.txt': 'later\n' });
  expect((await check(workplace, link)).ran).toMatchObject([{ outcome: 'passed' }]);
  expect(link.host.relay.bytes() - before).toBeLessThan(50_000);
  expect(link.host.relay.accepted()).toBe(1);

  await workplace.disconnect();
  await expect.poll(link.host.processes).toEqual([]);
});

test.for(['cut', 'freeze'])(
  'with the link %s, done fences and closes, and is heard once on return',
  async (fault) => {
    const link = await makeLink({ config: { checks: [`echo >/tmp/checking; ${waitFor('never')}`] } });
    const { workplace, launch, becomes } = link.connect();
    const a = await launch('a', `echo one | ${NOTE}; ${waitFor('go')}; echo two | ${NOTE}; ${DONE}`);
    const b = await launch('b', `${waitFor('speak')}; echo still here; ${waitFor('end')}`);
    const frames = [];
    workplace.streamScreens([b.ref], (_, text) => frames.push(text));
    await expect.poll(a.kinds).toEqual(['checkpoint']);
    const cutOff = check(workplace, link).catch((error) => error);
    await expect.poll(() => link.wrote('checking')).not.toBe('');

    link.host.relay[fault]();
    link.open('go');
    expect(await cutOff).toBeInstanceOf(Unreachable);
    await expect(workplace.close(b.ref)).rejects.toBeInstanceOf(Unreachable);
    await expect.poll(() => link.running(/Finished|never/)).toEqual([]);
    expect(a.kinds()).toEqual(['checkpoint']);

    link.host.relay.heal();
    await becomes({ is: 'up' });
    await a.observed.caughtUp();
    expect([a.kinds(), a.ends]).toEqual([['checkpoint', 'checkpoint', 'done'], []]);
    expect(await workplace.adopt([a.ref, b.ref])).toEqual({
      found: [
        { pane: undefined, fenced: true },
        { pane: b.pane, fenced: false },
      ],
      strays: [],
    });
    link.open('speak');
    await expect.poll(() => frames.at(-1)).toContain('still here');
    await workplace.close(a.ref);
    expect(readFileSync(link.paths.transcript('run', a.ref.key), 'utf8')).toContain('Reported.');
    expect(a.kinds()).toHaveLength(3);
    await workplace.disconnect({ stop: true });
    await expect.poll(link.host.processes).toEqual([]);
  },
);

test('an upgrade takes over live panes, and what they reported with no supervisor', async () => {
  const link = await makeLink();
  const old = link.connect();
  const script = `${waitFor('go')}; echo one | ${NOTE}; echo >/tmp/noted; ${waitFor('end')}; ${DONE}`;
  const { ref, pane } = await old.launch('a', script);
  const oldProgram = old.workplace.link().program[2];
  await old.workplace.disconnect();
  link.open('go');
  await expect.poll(() => link.wrote('noted')).not.toBe('');

  const bundles = scratch();
  cpSync(DIST, bundles, { recursive: true });
  appendFileSync(join(bundles, 'worker.cjs'), '\nrequire("fs").writeFileSync("/tmp/upgraded", "yes");\n');
  const { workplace, observe } = link.connect({ bundles });
  expect((await workplace.adopt([ref])).found).toEqual([{ pane, fenced: false }]);
  expect(link.running(/ serve/).filter(({ command }) => command.includes(oldProgram))).toEqual([]);
  const { kinds } = observe(ref);
  link.open('end');
  await expect.poll(kinds).toEqual(['checkpoint', 'done']);
  expect(link.wrote('upgraded')).toBe('yes');

  await workplace.close(ref);
  await workplace.disconnect({ stop: true });
  await expect.poll(link.host.processes).toEqual([]);
  await link.connect({ bundles }).becomes({ is: 'up' });
  expect(await link.host.sh(`test -e ${oldProgram} || echo gone`)).toBe('gone');
});

test('a host whose side is killed while cut off still closes a pane that is done, and its large commit comes', async () => {
  const link = await makeLink();
  const { launch } = link.connect();
  const many = 'for n in $(seq 150); do head -c 100000 /dev/urandom >$n.bin; done; git add .';
  const { reports } = await launch('a', `${waitFor('go')}; ${many}; ${DONE}`);
  link.host.relay.cut();
  const [daemon] = link.running(/^\S*node .* serve/);
  process.kill(daemon.pid, 'SIGKILL');
  link.open('go');
  await expect.poll(link.host.processes).toEqual([]);

  link.host.relay.heal();
  await expect.poll(() => reports).toMatchObject([{ kind: 'done', is: 'commit' }]);
  expect(link.repo.git('ls-tree', reports[0].sha).split('\n')).toHaveLength(152);
  link.repo.git('fsck', '--no-dangling');
});

test('a commit that git finds malformed is not fetched, and its report does not count', async () => {
  const link = await makeLink();
  const commit = `printf 'tree %s\\nparent %s\\nauthor nobody\\ncommitter nobody\\n\\nWork\\n' $(git write-tree) $(git rev-parse HEAD)`;
  const script = `${COMMIT}; git reset -q $(${commit} | git hash-object -t commit -w --literally --stdin)`;
  const { launch } = link.connect();
  const { reports } = await launch('a', `${script}; "$PANEFLEET" done --summary Finished`);
  await expect
    .poll(() => reports)
    .toMatchObject([{ kind: 'bad', why: expect.stringContaining('missingEmail') }]);
});

test('after a host has lost power its panes went with the server, and their work can be saved', async () => {
  const link = await makeLink({ config: { copy: ['.env'] } });
  writeFileSync(join(link.repo.dir, '.env'), 'A=1\n');
  const { workplace, launch } = link.connect({ secrets: true });
  const { ends, worktree, ref } = await launch(
    'a',
    `${COMMIT}; echo half >half.txt; echo >/tmp/wrote; ${waitFor('end')}`,
  );
  await expect.poll(() => link.wrote('wrote')).not.toBe('');
  await link.host.kill();
  await link.host.start();
  await expect.poll(() => ends).toMatchObject([{ type: 'vanished', withServer: true }]);

  await workplace.close(ref);
  const saved = await workplace.salvage(worktree);
  expect(link.repo.git('ls-tree', '--name-only', saved).split('\n')).toEqual([
    'README.md',
    'half.txt',
    'work.txt',
  ]);
  await workplace.abandon(worktree);
  expect([await workplace.tip(worktree.branch), workplace.worktrees()]).toEqual([null, []]);
});

test.for([false, true])('with secrets %s, only what the config allows reaches a host', async (secrets) => {
  const env = {
    PLAIN: 'plain-value',
    PASSED_TOKEN: 'passed-value-1',
    WITHHELD_TOKEN: 'withheld-value-1',
    GH_TOKEN: 'github-value-1',
    RENAMED: `ghp_${'a1'.repeat(18)}`,
    NOMAD_TOKEN: 'nomad-value-1',
    SSH_AUTH_SOCK: '/agent-value-1',
    TOOL_HOME: '/folder-value-1',
  };
  const passEnv = ['PASSED_TOKEN', 'GH_TOKEN', 'RENAMED', 'NOMAD_TOKEN'];
  const agents = { sh: { command: ['sh'], env: { ENTRY_TOKEN: 'entry-value-1' } } };
  const link = await makeLink({ env, config: { passEnv, agents, copy: ['.env'], checks: ['true'] } });
  writeFileSync(join(link.repo.dir, '.env'), 'FILE_TOKEN=file-value-1\n');
  writeFileSync(join(link.host.home, '.profile'), 'echo Welcome; export OWN=own-value\n');
  // All that the host is sent passes here, whatever it then does with it.
  const reach = {
    env: () => process.env,
    argv: (remote) => ['sh', '-c', 'tee "$0" | "$@"', sent, ...link.ssh.argv(remote)],
  };
  const sent = join(scratch(), 'sent');
  const { workplace, launch } = link.connect({ secrets, reach });
  const { warnings } = await launch(
    'a',
    `{ env; cat .env; } >/tmp/part; mv /tmp/part /tmp/seen; ${waitFor('end')}`,
  );
  await check(workplace, link);
  await expect.poll(() => link.wrote('seen')).toContain('OWN=own-value');

  const file = 'FILE_TOKEN=file-value-1\n';
  const values = [...Object.values(env), 'entry-value-1', file, btoa(file), link.repo.dir, process.env.PATH];
  const among = (text) => values.filter((value) => text.includes(value));
  const allowed = (copy) => (secrets ? ['plain-value', 'passed-value-1', 'entry-value-1', copy] : []);
  expect(among(readFileSync(sent, 'utf8'))).toEqual(allowed(btoa(file)));
  expect(among(link.wrote('seen'))).toEqual(allowed(file));
  expect(warnings).toEqual(secrets ? [] : [expect.stringContaining('did not get .env')]);
});

test('a folder of a shallow clone works on a host, inside its sandbox and behind the wall', async () => {
  const origin = makeRepo();
  origin.commit({ 'app/main.txt': 'main\n' });
  const root = join(scratch(), 'clone');
  execFileSync('git', ['clone', '-q', '--depth=1', `file://${origin.dir}`, root]);
  const repo = checkoutAt(root);
  for (const key of ['name', 'email']) repo.git('config', `user.${key}`, origin.git('config', `user.${key}`));
  repo.git('tag', '-a', 'v1', '-m', 'One');
  const checks = [
    'cat main.txt && git log --oneline && test "$(git describe)" = v1 && ! touch "$HOME/escaped"',
  ];
  const link = await makeLink({ repo, folder: 'app', config: { checks, sandbox: true } });
  const { workplace, launch } = link.connect();
  expect((await check(workplace, link)).ran).toMatchObject([{ outcome: 'passed' }]);
  const { reports } = await launch('a', `git update-ref refs/heads/other HEAD || { ${DONE}; }`);
  await expect.poll(() => reports).toMatchObject([{ kind: 'done', is: 'commit' }]);
  expect(repo.git('diff', '--name-only', 'HEAD', reports[0].sha)).toBe('app/work.txt');
  repo.git('fsck', '--no-dangling');
});

test('a host that cannot be used says why, and is used once that is mended', async () => {
  const bin = '/home/worker/bin';
  const which = (name) => execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();
  // These start the machine, which does not see their folder.
  const outside = scratch();
  for (const name of ['unshare', 'bwrap']) symlinkSync(which(name), join(outside, name));
  const link = await makeLink({ hostEnv: { PATH: `${bin}:${outside}` } });
  const { host, repo } = link;
  const here = (name) => join(host.home, 'bin', name);
  const give = (name, line) => writeFileSync(here(name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  const real = (name) => `exec ${which(name)} "$@"`;
  mkdirSync(here(''));
  for (const name of ['sh', 'tail', 'printenv']) give(name, real(name));
  writeFileSync(join(host.home, '.profile'), `PATH=${bin}\n`);
  async function isDown(why) {
    const { workplace, becomes } = link.connect();
    await becomes({ is: 'down', why: expect.stringMatching(why) });
    await expect(workplace.emptyCache()).rejects.toBeInstanceOf(Unreachable);
    await workplace.disconnect();
  }

  const known = readFileSync(host.knownHosts, 'utf8');
  writeFileSync(host.knownHosts, `box ${readFileSync(join(host.knownHosts, '../key.pub'), 'utf8')}`);
  await isDown(/Host key verification failed/);
  writeFileSync(host.knownHosts, '');
  await isDown(/Host key verification failed/);
  writeFileSync(host.knownHosts, known);
  await isDown(/no Node on its PATH. Install Node 20.19 or newer/);
  give('node', 'echo v20.9.0');
  await isDown(/its Node is v20.9.0/);
  expect(existsSync(join(host.home, 'panefleet-hosts'))).toBe(false);
  give('node', real('node'));
  give('git', 'echo git version 2.20.0');
  give('tmux', real('tmux'));
  await isDown(/git 2.20.0 is too old/);

  give('git', real('git'));
  writeFileSync(join(host.home, '.profile'), '');
  repo.commit({ 'art/.gitattributes': '*.png filter=lfs diff=lfs\n' });
  await isDown(/Git LFS/);
  repo.commit({ 'art/.gitattributes': '', '.gitmodules': '[submodule "lib"]\n\tpath = lib\n' });
  await isDown(/submodules/);
  const { becomes } = link.connect();
  repo.commit({ '.gitmodules': '' });
  await becomes({ is: 'up' });
});
