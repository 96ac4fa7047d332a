import { existsSync } from 'node:fs';
import { failed, Problem } from '../core/problem.ts';
import { commandOf, type GitOptions, type GitOutput, spawnGit } from './spawn.ts';

/** `lock` is the file that kept git from its work. */
export type GitResult = GitOutput & { lock?: string };

const MOST_TRIES = 5;

/** Runs git in `cwd` and returns its output without the last line break. Throws if git fails. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const result = await tryGit(cwd, args, options);
  if (result.status !== 0) throw gitFailure(args, result);
  return result.stdout.replace(/\n$/, '');
}

/** For commands that answer "no" or "none" with exit status 1, which gives `null`. */
export async function askGit(cwd: string, args: string[], options?: GitOptions): Promise<string | null> {
  const result = await tryGit(cwd, args, options);
  if (result.status > 1) throw gitFailure(args, result);
  return result.status === 0 ? result.stdout.replace(/\n$/, '') : null;
}

/** For commands whose exit status is the answer. Throws only if git could not run to its end. */
export async function tryGit(cwd: string, args: string[], options?: GitOptions): Promise<GitResult> {
  const output = await spawnGit(cwd, args, options);
  return { ...output, lock: await lockInTheWay(cwd, output.stderr) };
}

/** For steps that a `git prune` or a `git worktree prune` at the wrong instant undoes. */
export async function despitePruning<Result>(steps: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await steps();
    } catch (error) {
      if (!(error instanceof GitFailure) || tries === MOST_TRIES) throw error;
    }
  }
}

/** Git ran to its end, and no lock was the cause. */
class GitFailure extends Problem {}

export function gitFailure(args: string[], { stdout, stderr, lock }: GitResult): Problem {
  const opening = `git ${commandOf(args)} failed:`;
  return lock
    ? failed(`${opening} ${inTheWay(lock)}`)
    : new GitFailure(1, `${opening} ${stderr.trim() || stdout.trim()}`);
}

export const inTheWay = (lock: string): string =>
  `${lock} is in the way. If no git is running in this repository, remove that file and try again.`;

export const tableLockOf = (gitDir: string): string => `${gitDir}/reftable/tables.list.lock`;

/** Git names every lock but that of a reftable. */
async function lockInTheWay(cwd: string, stderr: string): Promise<string | undefined> {
  if (!stderr.includes('cannot lock references'))
    return /Unable to create '(.+\.lock)': File exists/i.exec(stderr)?.[1];
  const { stdout } = await spawnGit(cwd, [
    'rev-parse',
    '--path-format=absolute',
    '--git-common-dir',
    '--git-dir',
  ]);
  return stdout.trimEnd().split('\n').map(tableLockOf).find(existsSync);
}

/** The entries of `-z` output. */
export const nulSeparated = (output: string): string[] => output.split('\0').filter(Boolean);
