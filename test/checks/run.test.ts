import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startAwakeClock } from '../../src/checks/awake-clock.ts';
import { MOST_LOG_BYTES } from '../../src/checks/log.ts';
import { relayedSocket } from '../../src/checks/pipe.ts';
import { runCheck, runChecks } from '../../src/checks/run.ts';
import { isRunning, startTimeOf } from '../../src/panes/processes.ts';
import { scratch } from '../support/repo.ts';

function bench() {
  const cwd = scratch();
  const options = { cwd, env: { PATH: process.env.PATH }, marker: randomUUID(), limitMs: null };
  const check = (line, name = 'check') => ({
    argv: ['/bin/sh', '-c', line],
    log: join(cwd, 'logs', `${name}.log`),
  });
  const run = (line, more = {}) => runCheck(check(line), { ...options, ...more });
  const pids = () => readFileSync(join(cwd, 'pids'), 'utf8').trim().split('\n').map(Number);
  return { cwd, options, check, run, pids };
}

const alive = async (pid) => isRunning({ pid, startedAt: (await startTimeOf(pid)) ?? 'gone' });

test.each([
  ['true', 'passed', 0],
  ['exit 4', 'failed', 4],
  ['kill -9 $$', 'failed', 137],
  ['no-such-program', 'cannot-start', 127],
  ['/dev/null', 'cannot-start', 126],
  ['cat', 'passed', 0],
])('`%s` ends %s', async (line, outcome, exitCode) => {
  expect(await bench().run(line)).toMatchObject({ outcome, exitCode });
});

test('a missing program or folder cannot start, and the log says why', async () => {
  const { options, check, run } = bench();
  const result = await runCheck({ ...check(''), argv: ['no-such-program'] }, options);
  expect(result).toMatchObject({ outcome: 'cannot-start', tail: expect.stringContaining('no-such-program') });
  expect((await run('true', { cwd: '/no/such/folder' })).tail).toContain('/no/such/folder');
});

test('the environment is exactly the one given, and arguments meet no shell', async () => {
  const { options, check } = bench();
  const argv = ['/usr/bin/env', 'B=$(x); y'];
  const { tail } = await runCheck({ ...check(''), argv }, { ...options, env: { A: '1' } });
  expect(tail.split('\n').sort()).toEqual(['A=1', 'B=$(x); y', `PANEFLEET_MARKER=${options.marker}`]);
});

test('the log holds both streams in order, /dev/stderr included, and can be private', async () => {
  const { cwd, run } = bench();
  const { log, tail } = await run('echo 1; echo 2 >&2; echo 3 >/dev/stderr; printf "\\033[31m4"', {
    privateLog: true,
  });
  expect(tail).toBe('1\n2\n3\n4');
  expect(statSync(log).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(cwd, 'logs'))).toEqual(['check.log']);
});

test('writing to /dev/stdout and /dev/stderr by name loses nothing', async () => {
  const { tail } = await bench().run('echo 1; echo 2 >/dev/stdout; echo 3 >&2; echo 4 >/dev/stderr; echo 5');
  expect(tail).toBe('1\n2\n3\n4\n5');
});

test.runIf(process.platform === 'linux')('the output goes through a pipe that has no name', async () => {
  expect((await bench().run('readlink /proc/self/fd/2')).tail).toMatch(/^pipe:\[\d+\]$/);
});

test('where there is no /proc, a long output arrives whole and in order', async () => {
  const { input, output, end } = await relayedSocket();
  const line = 'echo 1; head -c 1000000 /dev/zero >&2; echo 2; echo 3 >&2';
  spawn('/bin/sh', ['-c', line], { stdio: ['ignore', input, input] }).on('exit', end);
  expect(await text(output)).toBe(`1\n${'\0'.repeat(1_000_000)}2\n3\n`);
});

test('a flood of output keeps its end within the limit', async () => {
  const { log, tail } = await bench().run(`yes flood | head -c ${MOST_LOG_BYTES * 3}; echo the end`);
  expect(statSync(log).size).toBeLessThanOrEqual(MOST_LOG_BYTES);
  expect(readFileSync(log, 'utf8').startsWith('[earlier output dropped]')).toBe(true);
  expect(tail).toMatch(/the end$/);
});

test('background children die, though they hold the output, clear their environment or detach', async () => {
  const { run, pids } = bench();
  const detach = `const c = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' }); c.unref(); require('fs').appendFileSync('pids', c.pid + '\\n')`;
  const line = `sleep 600 & echo $! >>pids; env -i /bin/sleep 600 & echo $! >>pids; "${process.execPath}" -e "${detach}"`;
  expect((await run(line)).outcome).toBe('passed');
  expect(await Promise.all(pids().map(alive))).toEqual([false, false, false]);
});

test('a command that prints without end and ignores signals is timed out', async () => {
  const result = await bench().run('trap "" TERM HUP INT; yes', { limitMs: 200 });
  expect(result).toMatchObject({ outcome: 'timed-out', exitCode: null });
});

test('aborting ends the command and rejects', async () => {
  const { cwd, run, pids } = bench();
  const stop = new AbortController();
  const running = run('echo $$ >p; mv p pids; exec sleep 600', { signal: stop.signal });
  await expect.poll(() => existsSync(join(cwd, 'pids'))).toBe(true);
  stop.abort(new Error('stopped'));
  await expect(running).rejects.toThrow('stopped');
  expect(await alive(pids()[0])).toBe(false);
});

test('a list runs in order, and stops at a failure only if asked', async () => {
  const { options, check } = bench();
  const checks = [check('echo a', 'a'), check('echo b; false', 'b'), check('echo c', 'c')];
  const tails = async (stopAtFailure) =>
    (await runChecks(checks, { ...options, stopAtFailure })).map((r) => r.tail);
  expect(await tails(true)).toEqual(['a', 'b']);
  expect(await tails(false)).toEqual(['a', 'b', 'c']);
});

test('a list shares one time limit', async () => {
  const { options, check } = bench();
  const checks = [1, 2, 3, 4, 5, 6].map((n) => check('sleep 0.2', `${n}`));
  const results = await runChecks(checks, { ...options, limitMs: 500, stopAtFailure: false });
  expect(results.at(-1).outcome).toBe('timed-out');
});

test('a night of sleep does not use up the limit', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => {
    clock.mockRestore();
    vi.useRealTimers();
  });
  const onLimit = vi.fn();
  const tickAfter = (ms) => {
    now += ms;
    vi.advanceTimersToNextTimer();
  };
  startAwakeClock(60_000, onLimit);
  tickAfter(8 * 3_600_000);
  expect(onLimit).not.toHaveBeenCalled();
  for (let second = 0; second < 60; second++) tickAfter(1000);
  expect(onLimit).toHaveBeenCalledOnce();
});
