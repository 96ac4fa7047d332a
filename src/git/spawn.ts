import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { startAwakeClock } from '../checks/awake-clock.ts';
import { failed, type Problem } from '../core/problem.ts';
import { forbidsHooks, NO_HOOKS, UNASKED, withoutConfiguredHooks } from './no-hooks.ts';

export type GitOptions = {
  input?: string | Readable;
  /** Takes the output as it comes, however much it is. */
  into?: Writable;
  signal?: AbortSignal;
  timeoutMs?: number;
  env?: NodeJS.ProcessEnv;
  /** Output past this many bytes is cut off, and git is stopped. Without it, too much is an error. */
  cutAtBytes?: number;
  /** Lets hooks run for a command that is otherwise kept from them. */
  hooks?: boolean;
  onSpawn?: (pid: number) => void;
};
export type GitOutput = { status: number; stdout: string; stderr: string; cut: boolean };

const TIMEOUT_MS = 10 * 60_000;
/** These run no hook and read no checkout, so they are quick in a repository of any size. */
const LOOKUPS = ['rev-parse', 'for-each-ref', 'symbolic-ref', 'check-ref-format', 'config', 'var'];
const LOOKUP_TIMEOUT_MS = 30_000;
const MOST_BYTES = 256 * 1024 * 1024;
const GRACE_MS = 1000;

/** All refs of a reftable share one lock, for which git would wait only a tenth of a second. */
const PATIENT = ['-c', 'reftable.lockTimeout=2000'];
const REF_WRITERS = ['update-ref', 'merge', 'fetch', 'push'];

const FIXED_ENV: NodeJS.ProcessEnv = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  // A replacement ref could make a SHA stand for other content.
  GIT_NO_REPLACE_OBJECTS: '1',
  // Messages are matched in English. Unlike LC_ALL, this leaves hooks their character set.
  LANGUAGE: 'en',
  // Set when we are run from a git hook or alias; they would outrank the folder that we name.
  GIT_DIR: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_DIFF_OPTS: undefined,
  GIT_ATTR_SOURCE: undefined,
};

/** Throws only if git could not run to its end. Not through execa, which costs more than most git commands do. */
export async function spawnGit(cwd: string, given: string[], options: GitOptions = {}): Promise<GitOutput> {
  const args = UNASKED.includes(commandOf(given) ?? '') && !options.hooks ? [...NO_HOOKS, ...given] : given;
  if (!forbidsHooks(args)) return start(cwd, args, options);
  const { env, signal } = options;
  const ask = async (question: string[]) => (await start(cwd, question, { env, signal })).stdout;
  return start(
    cwd,
    [...(await withoutConfiguredHooks(env?.PATH ?? process.env.PATH, ask)), ...args],
    options,
  );
}

function start(cwd: string, args: string[], options: GitOptions): Promise<GitOutput> {
  const command = commandOf(args) ?? '';
  const config = REF_WRITERS.includes(command) ? PATIENT : [];
  const usualMs = LOOKUPS.includes(command) ? LOOKUP_TIMEOUT_MS : TIMEOUT_MS;
  const { input, signal, timeoutMs = usualMs, cutAtBytes } = options;
  const unfinished = (why: string): Problem => failed(`git ${command} did not finish: ${why}.`);
  if (signal?.aborted) return Promise.reject(unfinished('it was cancelled'));

  return new Promise((resolve, reject) => {
    // In a session of its own, git can be ended with its hooks and helpers, and none of them can prompt.
    const child = spawn('git', ['-C', cwd, ...config, ...args], {
      env: { ...process.env, ...FIXED_ENV, ...options.env },
      detached: true,
    });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let bytes = 0;
    let stopped: Problem | 'cut' | undefined;
    let timer: NodeJS.Timeout | undefined;
    const stopClock = startAwakeClock(timeoutMs, () =>
      stop(unfinished(`it timed out after ${timeoutMs / 1000} s`)),
    );
    const cancel = (): void => stop(unfinished('it was cancelled'));

    function stop(why: Problem | 'cut'): void {
      if (stopped) return;
      stopped = why;
      // On SIGTERM git removes its lock files.
      signalGroup(child.pid, 'SIGTERM');
      clearTimeout(timer);
      timer = setTimeout(() => signalGroup(child.pid, 'SIGKILL'), GRACE_MS);
    }

    function settle(): void {
      stopClock();
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }

    signal?.addEventListener('abort', cancel);
    child.on('error', (error: NodeJS.ErrnoException) => {
      settle();
      const missing = error.code === 'ENOENT';
      reject(missing ? failed('git is not on PATH. Install it and try again.') : unfinished(error.message));
    });
    if (child.pid === undefined) return;

    if (options.into) child.stdout.pipe(options.into);
    child.stdout.on('data', (chunk: Buffer) => {
      if (options.into) return;
      if (!stopped) stdout.push(chunk);
      bytes += chunk.length;
      if (bytes > (cutAtBytes ?? MOST_BYTES)) stop(cutAtBytes ? 'cut' : unfinished('it printed too much'));
    });
    child.stderr.on('data', (chunk: Buffer) => {
      if (stderr.push(chunk) > 1000) stderr.shift();
    });
    child.on('exit', () => {
      stopClock();
      if (stopped) signalGroup(child.pid, 'SIGKILL');
      // A daemon that a hook started may hold the pipes for ever.
      clearTimeout(timer);
      const hangUp = (): void => [child.stdout, child.stderr].forEach((pipe) => void pipe.destroy());
      if (stopped || !options.into) timer = setTimeout(() => setImmediate(hangUp), GRACE_MS);
    });
    child.on('close', (status, killedBy) => {
      settle();
      const cut = stopped === 'cut';
      if (!cut && (stopped || status === null)) return reject(stopped ?? unfinished(`it got ${killedBy}`));
      resolve({
        status: cut ? 0 : (status ?? 0),
        stdout: Buffer.concat(stdout).toString('utf8', 0, cutAtBytes),
        stderr: Buffer.concat(stderr).toString(),
        cut,
      });
    });
    // Git may exit without reading its input.
    child.stdin.on('error', () => {});
    if (typeof input === 'object') input.pipe(child.stdin);
    else child.stdin.end(input);
    options.onSpawn?.(child.pid);
  });
}

export const commandOf = (args: string[]): string | undefined =>
  args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c');

function signalGroup(pid: number | undefined, name: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, name);
  } catch {
    // The group has already gone.
  }
}
