import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { checkoutAt, makeRepo, scratch } from '../../support/repo.ts';

const environment = (text) => Object.fromEntries(text.split('\n').map((line) => line.split(/=(.*)/, 2)));
const which = (program) => execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();

test('odd paths, LANG=C and a 200 KB prompt full of shell and tmux syntax simply work', async () => {
  const fleet = makeFleet({ name: `my "répo" #{1} it's`, env: { LANG: 'C' } });
  const line = '$(touch pwned) `id` \'"\\ #{pane_id} #(true) ; %1 é 漢 \t\r\n';
  const prompt = `first line\n${line.repeat(200_000 / line.length)}last line;`;
  await fleet.ok('add', 'a', '--file', '-', { input: prompt });
  fleet.script({ builder: 'commit a.txt; sh -c \'"$PANEFLEET" done\'' });
  await fleet.ok('dispatch', 'a');

  const unit = await fleet.reaches('a', 'built');
  expect(fleet.staged('a.builder.1.prompt')).toContain(prompt);
  expect(fleet.staged('a.builder.1.prompt')).toMatch(
    /force-push[\s\S]*production secrets[\s\S]*"\$PANEFLEET" done/,
  );
  expect(unit.worktree).toBe(`${fleet.repo.dir}.panefleet/${(await fleet.status()).run.id}/a`);
  expect(fleet.repo.git('status', '--porcelain')).toBe('?? ledgers/\n?? panefleet.json');
});

test('a pane gets the environment of the client that asked for it, less what it must not have', async () => {
  const fleet = makeFleet({ config: { passEnv: ['NPM_TOKEN'] } });
  await fleet.ok('init', '--builders', '1', { env: { OF_THE_FIRST: '1' } });
  await fleet.add('a', 'gate go; build');
  await fleet.add('b', 'env >"$STAGE/env"; pwd >"$STAGE/cwd"; stay');
  await fleet.ok('dispatch', 'a');
  const env = {
    MINE: 'a b',
    TMUX: '/nowhere,1,0',
    TMUX_PANE: '%9',
    GITHUB_TOKEN: 'x',
    AWS_SECRET_ACCESS_KEY: 'x',
    NPM_TOKEN: 'listed',
  };
  await fleet.run('dispatch', 'b', { env });
  await fleet.ok('add', 'c', '--prompt', 'later', { env: { OF_A_LATER: '1' } });
  fleet.open('go');

  await expect.poll(() => fleet.staged('cwd').trim()).toMatch(/\/b$/);
  const seen = environment(fleet.staged('env'));
  expect(seen).toMatchObject({
    MINE: 'a b',
    NPM_TOKEN: 'listed',
    PANEFLEET_UNIT: 'b',
    PANEFLEET_ROLE: 'builder',
    PANEFLEET_ATTEMPT: '1',
  });
  for (const name of [
    'OF_THE_FIRST',
    'OF_A_LATER',
    'TMUX',
    'TMUX_PANE',
    'GITHUB_TOKEN',
    'AWS_SECRET_ACCESS_KEY',
  ]) {
    expect(seen).not.toHaveProperty(name);
  }
});

test("the user's shell, rc files and tmux.conf play no part", async () => {
  const fleet = makeFleet();
  const { HOME } = fleet.env;
  const shell = join(HOME, 'odd-shell');
  writeFileSync(shell, '#!/bin/sh\n: >"$STAGE/shell-ran"; exit 1\n', { mode: 0o755 });
  const rc = ': >"$STAGE/shell-ran"; sleep 3; cat >/dev/null\n';
  checkoutAt(HOME).write({
    '.bashrc': rc,
    '.profile': rc,
    '.tmux.conf': `set -g base-index 1\nset -g pane-base-index 1\nset -g default-shell ${shell}\n`,
  });
  fleet.env.SHELL = shell;
  await fleet.add('a', 'echo "I am $PANEFLEET_UNIT under $SHELL"; stay');
  await fleet.ok('dispatch', 'a');

  await expect.poll(() => fleet.ok('peek', 'a')).toContain(`I am a under ${shell}`);
  expect(fleet.staged('starts')).toBe('a.builder.1\n');
  expect(existsSync(join(fleet.stage, 'shell-ran'))).toBe(false);
});

test("from inside the user's own tmux and with no locale, the fleet is reached and theirs is untouched", async () => {
  const socket = join(scratch(), 'theirs');
  const theirs = (...args) =>
    execFileSync('tmux', ['-S', socket, '-f', '/dev/null', ...args], { encoding: 'utf8' });
  theirs('new-session', '-d', 'cat');
  onTestFinished(() => void theirs('kill-server'));
  const before = theirs('list-panes', '-a');
  const fleet = makeFleet({
    env: { TMUX: `${socket},1,0`, TMUX_PANE: '%0', TMUX_TMPDIR: scratch(), LANG: undefined },
  });
  await fleet.add('a', 'echo ready; read -r line; echo "$line" >"$STAGE/heard"; stay');
  await fleet.ok('dispatch', 'a');

  await expect.poll(async () => (await fleet.pane('a')).activity).toBe('working');
  await fleet.ok('send', 'a', 'hello');
  await expect.poll(() => fleet.staged('heard')).toBe('hello\n');
  await fleet.ok('close', 'a');
  expect(theirs('list-panes', '-a')).toBe(before);
  expect(theirs('capture-pane', '-p').trim()).toBe('');
});

test('tmux is found in an unusual folder, and its absence gets the way to install it', async () => {
  const bin = join(scratch(), 'odd bin');
  mkdirSync(bin);
  symlinkSync(which('git'), join(bin, 'git'));
  const fleet = makeFleet({ env: { PATH: bin } });
  const missing = await fleet.run('init');
  expect(missing.status).toBe(1);
  expect(missing.stderr).toMatch(/tmux[\s\S]*(install|add|-S) tmux/);

  symlinkSync(which('tmux'), join(bin, 'tmux'));
  await fleet.ok('init');
});

test('no run starts on a git that is too old to see the fence', async () => {
  const bin = scratch();
  const older = `#!/bin/sh\n[ "$3" = --version ] && echo git version 2.30.2 && exit\nexec ${which('git')} "$@"\n`;
  writeFileSync(join(bin, 'git'), older, { mode: 0o755 });
  const fleet = makeFleet({ env: { PATH: `${bin}:${process.env.PATH}` } });
  expect(await fleet.run('init')).toMatchObject({ status: 1, stderr: expect.stringContaining('2.31') });
});

test('a worktree gets its submodules, its copies and its setup, once', async () => {
  const library = makeRepo({ files: { 'lib.txt': 'library\n' } });
  const fleet = makeFleet({ config: { copy: ['.env.test'], setup: ['echo ran >>"$STAGE/setup"'] } });
  fleet.repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'lib');
  fleet.repo.git('commit', '-m', 'Add a library');
  fleet.repo.write({ '.env.test': 'KEY=1\n' });
  fleet.script({ 'a.builder.1': 'cat lib/lib.txt .env.test "$STAGE/setup" >"$STAGE/seen"' });
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'stopped');
  expect(fleet.staged('seen')).toBe('library\nKEY=1\nran\n');

  await fleet.ok('respawn', 'a');
  await fleet.reaches('a', 'built');
  expect(fleet.staged('setup')).toBe('ran\n');
});

test('a failed setup is named, holds no slot, and is run again at the next dispatch', async () => {
  const fleet = makeFleet({
    config: { setup: ['test -e "$STAGE/mended" || { echo no registry; exit 7; }'] },
  });
  await fleet.add('a', 'build');
  const { status, stderr } = await fleet.run('dispatch', 'a');
  expect(status).toBe(1);
  expect(stderr).toMatch(/setup .* failed with status 7: no registry/);
  expect(await fleet.status()).toMatchObject({ panes: [], units: [{ state: 'stopped' }] });

  expect((await fleet.run('dispatch', 'a')).status).toBe(1);
  fleet.open('mended');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');
});

test("an agent's missing program is named, and holds no slot", async () => {
  const program = join(scratch(), 'agent');
  const fleet = makeFleet({ config: { agents: { mine: { command: [program, '{promptFile}'] } } } });
  await fleet.add('a', undefined, '--agent', 'mine');
  const { status, stderr } = await fleet.run('dispatch', 'a');
  expect([status, stderr]).toEqual([1, expect.stringContaining(program)]);
  expect((await fleet.status()).panes).toEqual([]);

  writeFileSync(program, '#!/bin/sh\ncp "$1" "$STAGE/given"; exec sleep 3600');
  chmodSync(program, 0o755);
  await fleet.ok('dispatch', 'a');
  await expect.poll(() => fleet.staged('given')).toContain('Do a');
});

test('bad input gets a clear error and changes nothing', async () => {
  const fleet = makeFleet();
  await fleet.add('a');
  const before = fleet.ledger();
  const cases = [
    [['add', 'a', '--prompt', 'again'], 2, /already a unit a/],
    [['add', 'A', '--prompt', 'again'], 2, /already a unit a/],
    [['add', 'b', '--prompt', 'x', '--agent', 'nobody'], 2, /no agent "nobody"/],
    [['add', 'b', '--prompt', 'x', '--after', 'nothing'], 2, /no such unit/],
    [['add', 'b', '--prompt', 'x', '--after', 'b'], 2, /circular/],
    ...['../b', 'b c', 'b.lock', 'b..c', 'b'.repeat(65)].map((id) => [
      ['add', id, '--prompt', 'x'],
      2,
      /cannot be a unit id/,
    ]),
    [['dispatch', 'a', 'nothing'], 2, /no unit nothing/],
    [['close', 'nothing'], 2, /no unit nothing/],
    [['init', '--base', 'main'], 3, /cannot be the default branch/],
    [['init', '--from', 'nowhere'], 2, /nowhere/],
    [['merge', 'a'], 3, /a is queued/],
  ];
  for (const [args, status, message] of cases) {
    expect(await fleet.run(...args), args.join(' ')).toMatchObject({
      status,
      stderr: expect.stringMatching(message),
    });
  }
  expect(fleet.ledger()).toBe(before);
});

test('no repository, no commits and a broken config are each named', async () => {
  const fleet = makeFleet();
  expect(await fleet.run('init', { cwd: scratch() })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/git repository/),
  });

  fleet.repo.write({ 'panefleet.json': '{"chekcs": []}' });
  expect(await fleet.run('add', 'a', '--prompt', 'x')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/chekcs.*checks/s),
  });

  rmSync(join(fleet.repo.dir, 'panefleet.json'));
  fleet.repo.git('update-ref', '-d', 'refs/heads/main');
  expect(await fleet.run('init')).toMatchObject({ status: 2, stderr: expect.stringMatching(/no commits/) });
  expect((await fleet.status()).run).toBeNull();
});

test('a config that breaks under a running fleet leaves the last good one in force, over a crash too', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'build');
  fleet.repo.write({ 'panefleet.json': '{"builder": ' });
  await expect.poll(fleet.ledger).toContain('The last good config stays in force');
  await fleet.crash();
  expect(await fleet.ok('dispatch', 'a')).toContain('The last good config stays in force');
  await fleet.reaches('a', 'built');
});

test('a config that is taken away does not take the checks with it', async () => {
  const fleet = makeFleet({ config: { checks: ['test ! -e a.txt'] } });
  await fleet.add('a', 'build');
  rmSync(join(fleet.repo.dir, 'panefleet.json'));
  expect(await fleet.ok('dispatch', 'a')).toContain('panefleet.json is gone');
  await fleet.reaches('a', 'rejected');
});

test('edit rewrites the task, and drop keeps the work and the name', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'commit a.txt; mark committed; stay');
  await fleet.ok('edit', 'a', '--prompt', 'Something else');
  await fleet.ok('dispatch', 'a');
  await fleet.marked('committed');
  expect(fleet.staged('a.builder.1.prompt')).toContain('Something else');
  expect((await fleet.run('edit', 'a', '--prompt', 'A third thing')).status).toBe(3);

  const { worktree } = await fleet.unit('a');
  await fleet.ok('drop', 'a');
  expect(await fleet.status()).toMatchObject({ units: [], panes: [] });
  expect(await fleet.ok('clean')).toMatch(/a: kept/);
  expect(readFileSync(join(worktree, 'a.txt'), 'utf8')).toBe('a 1\n');
  expect((await fleet.run('add', 'a', '--prompt', 'x')).status).toBe(2);
});

test('a new run is refused while panes live, and then takes over what is unfinished', async () => {
  const fleet = makeFleet();
  await fleet.init();
  fleet.script({ 'a.builder.1': '[ -e half.txt ] && build; commit half.txt; mark half; stay' });
  await fleet.add('a');
  await fleet.add('b');
  await fleet.ok('park', 'b', '--class', 'out-of-scope', '--why', 'not now');
  await fleet.ok('dispatch', 'a');
  await fleet.marked('half');
  expect((await fleet.run('init', '--run', 'next')).status).toBe(3);

  await fleet.ok('close', 'a');
  await fleet.ok('init', '--run', 'next');
  expect((await fleet.status()).units).toMatchObject([
    { id: 'a', state: 'stopped', branch: 'panefleet/test/a' },
    { id: 'b', park: { class: 'out-of-scope', why: 'not now' } },
  ]);
  await fleet.ok('dispatch', 'a');
  expect((await fleet.reaches('a', 'built')).evidence.commits).toBe(2);
});
