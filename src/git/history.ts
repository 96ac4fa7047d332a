import { badInput, refused } from '../core/problem.ts';
import type { GitState } from '../core/resume-packet.ts';
import { dirtyPaths } from './dirt.ts';
import { findRepository, knownCheckout } from './repository.ts';
import { askGit, git, tryGit } from './run.ts';

/** Where a checkout stands, and what was committed there after `since`. `aside` is as for `dirtyPaths`. */
export async function gitState(
  checkout: string,
  since: string | null,
  aside: string[] = [],
): Promise<GitState> {
  const [head, ref, dirty] = await Promise.all([
    commitOf(checkout, 'HEAD'),
    tryGit(checkout, ['symbolic-ref', '--quiet', 'HEAD']),
    dirtyPaths(checkout, aside),
  ]);
  if (!head) throw refused('This branch has no commit yet. Make one and try again.');
  const branch = ref.stdout.trim().replace(/^refs\/heads\//, '') || null;
  return { branch, head, dirty, since: since ? await workSince(checkout, since, head) : null };
}

/** A file's text as a checkout of that commit would have it, or `null` if it is not there. */
export async function committedText(checkout: string, commit: string, path: string): Promise<string | null> {
  const sha = await commitOf(checkout, commit);
  if (!sha) return null;
  const { status, stdout } = await tryGit(checkout, ['cat-file', '--filters', `${sha}:${path}`]);
  return status === 0 ? stdout : null;
}

/** The root of the checkout that holds `cwd`: a linked worktree's own, not the main checkout's. */
export async function checkoutRoot(cwd: string): Promise<string> {
  const known = knownCheckout(cwd);
  if (known) return known.root;
  const { status, stdout } = await tryGit(cwd, ['rev-parse', '--show-toplevel']);
  if (status === 0) return stdout.replace(/\n$/, '');
  const { root } = await findRepository(cwd);
  throw badInput(`${cwd} is not in a checkout. Go to one, such as ${root}.`);
}

async function workSince(checkout: string, since: string, head: string): Promise<GitState['since']> {
  const sha = await commitOf(checkout, since);
  if (!sha) return null;
  const [log, diff] = await Promise.all([
    git(checkout, ['log', '-z', '--no-show-signature', '--format=%H%x00%s', `${sha}..${head}`, '--']),
    git(checkout, ['diff-tree', '-r', '-z', '--name-status', sha, head]),
  ]);
  return {
    sha,
    commits: pairs(log).map(([sha, subject]) => ({ sha, subject })),
    files: pairs(diff).map(([change, path]) => ({ change, path })),
  };
}

async function commitOf(checkout: string, name: string): Promise<string | null> {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`];
  const { status, stdout } = await tryGit(checkout, args);
  return status === 0 ? stdout.trim() : null;
}

const pairs = (fields: string): [string, string][] =>
  [...fields.matchAll(/([^\0]+)\0([^\0]*)\0/g)].map(([, first = '', second = '']) => [first, second]);

export const mergeBase = (cwd: string, a: string, b: string): Promise<string | null> =>
  askGit(cwd, ['merge-base', '--', a, b]);
