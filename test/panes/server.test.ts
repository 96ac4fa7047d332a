import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { checkTmux } from '../../src/panes/client.ts';
import { MARKER } from '../../src/panes/processes.ts';
import { isLockHeld, killServer } from '../../src/panes/server.ts';
import { scratch } from '../support/repo.ts';
import { alive, connected, privateServer } from './fixture.ts';

afterEach(() => vi.unstubAllEnvs());

const linesOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []);

test('a missing or old tmux gets an install command', async () => {
  const bin = scratch();
  vi.stubEnv('PATH', bin);
  await expect(checkTmux()).rejects.toThrow(/not on PATH.\nInstall tmux 3.2 or newer/);
  const pretend = (version) => {
    writeFileSync(join(bin, 'tmux'), `#!/bin/sh\necho tmux ${version}`, { mode: 0o755 });
    return checkTmux();
  };
  for (const version of ['2.9a', '3.1c'])
    await expect(pretend(version)).rejects.toThrow(/too old.*\nInstall/);
  for (const version of ['3.2', '3.10', '4.0', 'next-3.7', 'master'])
    expect(await pretend(version)).toBe(version);
});

test('of twelve racing starts exactly one wins', async () => {
  const { start, socket, dir } = privateServer();
  expect(await isLockHeld(socket)).toBe(false);
  const argv = ['sh', '-c', 'echo $$ >>pids; exec sleep 600'];
  const won = await Promise.all(Array.from({ length: 12 }, () => start(argv)));
  expect(won.filter(Boolean)).toHaveLength(1);
  expect(await isLockHeld(socket)).toBe(true);
  await expect.poll(() => linesOf(join(dir, 'pids'))).toHaveLength(1);
  await killServer(socket);
  await expect.poll(() => alive(Number(linesOf(join(dir, 'pids'))[0]))).toBe(false);
});

test('a start gets past an exiting server and a stale socket', async () => {
  const { start, socket, ask } = privateServer();
  for (let round = 0; round < 15; round++) {
    expect(await start()).toBe(true);
    if (round % 3) await killServer(socket);
    else process.kill(Number(ask('display-message', '-p', '#{pid}')), 'SIGKILL');
  }
});

test('a socket that cannot be made is an error', async () => {
  const { start, socket } = privateServer();
  mkdirSync(socket);
  await expect(start()).rejects.toThrow('tmux could not start');
});

test("the supervisor gets the client's environment, less any marker", async () => {
  const { start, log } = privateServer();
  const env = { PATH: '/a b', TOKEN: "line\n'é'", BIG: 'x'.repeat(100_000) };
  await start([process.execPath, '-p', 'JSON.stringify(process.env)'], {
    ...env,
    [MARKER]: 'm',
    NO_COLOR: '1',
  });
  await expect.poll(() => linesOf(log)).toHaveLength(1);
  const seen = JSON.parse(linesOf(log)[0]);
  expect(seen).toMatchObject(env);
  expect([seen[MARKER], seen.TMUX]).toEqual([undefined, undefined]);
  expect(statSync(log).mode & 0o777).toBe(0o600);
});

test('the keeper restarts a killed supervisor however often, and not one that exits 0', async () => {
  const { start, socket, dir } = privateServer();
  await start(['sh', '-c', 'echo >>runs; [ $(wc -l <runs) -ge 20 ] || kill -9 $$']);
  await expect.poll(() => isLockHeld(socket)).toBe(false);
  expect(linesOf(join(dir, 'runs'))).toHaveLength(20);
});

test.each(['exit 1', 'ulimit -c 0; kill -ABRT $$'])(
  'the keeper gives up on `%s` and frees the lock',
  async (crash) => {
    const { start, socket, log, ask } = privateServer();
    await start(['sh', '-c', `until [ -e "$0" ]; do sleep 0.05; done; echo oops >&2; ${crash}`, `${log}.go`]);
    ask('new-session', '-d', 'sleep 600');
    writeFileSync(`${log}.go`, '');
    await expect.poll(() => isLockHeld(socket)).toBe(false);
    expect(linesOf(log).filter((line) => line === 'oops')).toHaveLength(6);
    expect(linesOf(log).at(-1)).toContain('crashed 6 times in a row');
    expect(await start()).toBe(true);
  },
);

test("the user's tmux, config, shell and locale play no part", async () => {
  const theirs = privateServer();
  await theirs.start();
  const home = scratch();
  const real = execFileSync('sh', ['-c', 'command -v tmux'], { encoding: 'utf8' }).trim();
  writeFileSync(join(home, 'tmux'), `#!/bin/sh\nADDED=1 exec '${real}' "$@"`, { mode: 0o755 });
  writeFileSync(join(home, '.tmux.conf'), `run-shell 'touch ${home}/touched'`);
  writeFileSync(join(home, 'shell'), `#!/bin/sh\ntouch ${home}/touched`, { mode: 0o755 });
  const env = { HOME: home, SHELL: join(home, 'shell'), LANG: 'C', LC_ALL: 'C', TMUX_TMPDIR: home };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  vi.stubEnv('TMUX', `${theirs.socket},1,0`);
  vi.stubEnv('PATH', `${home}:${process.env.PATH}`);

  const { launch, ask } = await connected();
  await (await launch('echo é한; sleep 600')).shows('é한');
  expect(ask('show-environment', '-g')).toBe('');
  expect(theirs.ask('list-sessions', '-F', '#S')).toBe('supervisor');
  expect(existsSync(join(home, 'touched'))).toBe(false);
});
