import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { git } from '../../src/git/run.ts';
import { makeRepo } from '../support/repo.ts';

const alias = (script) => ['-c', `alias.act=!${script}`, 'act'];
const STUBBORN = alias(`trap '' TERM; sleep 600 & echo $! > pid.part; mv pid.part pid; wait`);
const pidIn = (dir) => readFileSync(join(dir, 'pid'), 'utf8').trim();
const isRunning = (pid) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString().trim());

test('a git that hangs times out', async () => {
  const hung = git(makeRepo().dir, alias('sleep 600'), { timeoutMs: 100 });
  await expect(hung).rejects.toThrow('git act did not finish: it timed out');
});

test('cancelling ends git and its children, even those that ignore SIGTERM', async () => {
  const { dir } = makeRepo();
  const cancel = new AbortController();
  const hung = git(dir, STUBBORN, { signal: cancel.signal });
  await expect.poll(() => existsSync(join(dir, 'pid'))).toBe(true);
  expect(isRunning(pidIn(dir))).toBe(true);

  cancel.abort();
  await expect(hung).rejects.toThrow('it was cancelled');
  await expect.poll(() => isRunning(pidIn(dir))).toBe(false);
});

test('a daemon that keeps the pipes open does not hold up the answer', async () => {
  const { dir } = makeRepo();
  expect(await git(dir, alias('sleep 600 & echo $! > pid; echo done'))).toBe('done');
  process.kill(Number(pidIn(dir)));
});

test('a stale lock is named', async () => {
  const repo = makeRepo();
  repo.write({ '.git/index.lock': '' });
  await expect(git(repo.dir, ['add', '.'])).rejects.toThrow(`${repo.dir}/.git/index.lock is in the way`);
});

test("a hook's GIT_DIR does not redirect it", async () => {
  const [here, there] = [makeRepo(), makeRepo()];
  vi.stubEnv('GIT_DIR', join(there.dir, '.git'));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await git(here.dir, ['rev-parse', '--absolute-git-dir'])).toBe(join(here.dir, '.git'));
});

test('a missing git is said plainly', async () => {
  await expect(git('.', ['version'], { env: { PATH: makeRepo().dir } })).rejects.toThrow(
    'git is not on PATH',
  );
});
