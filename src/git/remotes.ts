import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { badInput } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { HEADS, resolveCommit } from './branches.ts';
import { isFolder } from './layout.ts';
import { askGit, git, gitFailure, nulSeparated, tryGit } from './run.ts';
import type { GitOptions } from './spawn.ts';

/** In every function here, `remote` is a remote's name or a URL. */
export type RemoteOptions = Pick<GitOptions, 'signal' | 'env' | 'timeoutMs'>;

/** `url` is as the user wrote it, before any `insteadOf`. */
export type Remote = { name: string; url: string };

export type Push = { kind: 'pushed' } | { kind: 'remote-moved' } | { kind: 'refused'; message: string };

const LOOKUP_TIMEOUT_MS = 60_000;

export async function listRemotes(root: string): Promise<Remote[]> {
  const entries = await askGit(root, ['config', '-z', '--get-regexp', '^remote\\..*\\.url$']);
  return nulSeparated(entries ?? '')
    .map((entry) => {
      const [, name = '', url = ''] = /^remote\.(.*)\.url\n(.*)$/s.exec(entry) ?? [];
      return { name, url };
    })
    .filter(({ name }, index, all) => name && all.findIndex((other) => other.name === name) === index);
}

/**
 * Fetches a branch, or a full ref such as `refs/pull/7/head`, and returns its SHA, or `null` if the remote
 * has no such ref. It is kept under refs/panefleet/; the user's refs and FETCH_HEAD stay as they are.
 */
export function fetchRef(
  root: string,
  remote: string,
  name: string,
  options?: RemoteOptions,
): Promise<string | null> {
  const ref = name.startsWith('refs/') ? name : HEADS + name;
  const local = fetchedAs(remote, ref);
  const alone = ['--no-write-fetch-head', '--refmap=', '--no-tags', '--no-prune', '--no-recurse-submodules'];
  return serially(local, async () => {
    const args = ['fetch', '--quiet', '--no-auto-gc', ...alone, '--', remote, `+${plain(ref)}:${local}`];
    let result = await tryGit(root, args, options);
    // Git trips over the HEAD of a worktree that is just being added.
    if (result.status !== 0 && result.stderr.includes('worktrees/'))
      result = await tryGit(root, args, options);
    if (result.status === 0) return resolveCommit(root, local);
    if (/couldn't find remote ref/i.test(result.stderr)) return null;
    throw gitFailure(args, result);
  });
}

export const fetchedAs = (remote: string, ref: string): string =>
  `refs/panefleet/fetched/${createHash('sha256').update(`${remote}\0${ref}`).digest('hex')}`;

/**
 * Pushes exactly one commit to a branch, never by force. Throws if the remote cannot be reached. No hook runs: in
 * the user's checkout it could disturb their work, and in the unit's it would be an agent's code, run with their token.
 */
export async function pushCommit(
  root: string,
  { remote, sha, branch }: { remote: string; sha: string; branch: string },
  options?: RemoteOptions,
): Promise<Push> {
  // In a refspec, an empty source would delete the branch and a leading plus would force it.
  if (!/^[0-9a-f]{40,64}$/.test(sha)) throw badInput(`"${sha}" is not a full SHA, so nothing was pushed.`);
  await pushLargeFiles(root, remote, sha, options);
  const alone = ['--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  const args = ['push', '--porcelain', ...alone, '--', remote, `${sha}:${plain(HEADS + branch)}`];
  const result = await tryGit(root, args, options);
  if (result.status === 0) return { kind: 'pushed' };
  const verdict = /^!\t.*\t(.*)$/m.exec(result.stdout)?.[1] ?? '';
  if (verdict.startsWith('[rejected]')) return { kind: 'remote-moved' };
  // Status 1 is the no of the remote's hook. A connection that fails gives 128.
  if (result.status === 1) return { kind: 'refused', message: `${verdict}\n${result.stderr}`.trim() };
  throw gitFailure(args, result);
}

/** What Git LFS does in its pre-push hook. */
async function pushLargeFiles(
  root: string,
  remote: string,
  sha: string,
  options?: RemoteOptions,
): Promise<void> {
  const [gitDir, elsewhere] = await Promise.all([
    git(root, ['rev-parse', '--path-format=absolute', '--git-common-dir']),
    askGit(root, ['config', 'lfs.storage']),
  ]);
  if (elsewhere || isFolder(join(gitDir, 'lfs', 'objects')))
    await git(root, ['lfs', 'push', '--', remote, sha], options);
}

/** Asks the remote itself; `null` if it has no such branch. */
export async function remoteHead(
  root: string,
  remote: string,
  branch: string,
  options?: RemoteOptions,
): Promise<string | null> {
  const lines = await lookUp(root, ['--heads', '--', remote, HEADS + branch], options);
  // The pattern also matches refs that merely end like it.
  const line = lines.split('\n').find((each) => each.endsWith(`\t${HEADS}${branch}`));
  return line?.split('\t')[0] ?? null;
}

/** `null` for a remote with no commits. */
export async function remoteDefaultBranch(
  root: string,
  remote: string,
  options?: RemoteOptions,
): Promise<string | null> {
  const lines = await lookUp(root, ['--symref', '--', remote, 'HEAD'], options);
  return /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(lines)?.[1] ?? null;
}

const lookUp = (root: string, args: string[], options?: RemoteOptions): Promise<string> =>
  git(root, ['ls-remote', ...args], { timeoutMs: LOOKUP_TIMEOUT_MS, ...options });

function plain(ref: string): string {
  if (/[:*\s]/.test(ref)) throw badInput(`"${ref}" is not the name of one ref.`);
  return ref;
}
