import { isAncestor } from './branches.ts';
import { type Change, exists } from './diff.ts';
import { mergeInMemory, mergeTrees } from './merge.ts';
import type { Repository } from './repository.ts';
import { askGit } from './run.ts';
import { changesBetween } from './trees.ts';

/** A head, the commit at which it parts from BASE, and what it has changed since. */
export type Work = { sha: string; parting: string; changes: Change[] };

export async function workOf(root: string, sha: string, baseSha: string): Promise<Work> {
  const parting = (await askGit(root, ['merge-base', '--', sha, baseSha])) ?? baseSha;
  return { sha, parting, changes: await changesBetween(root, parting, sha) };
}

/** Whether a head has left out the commit of BASE that it was told to merge. */
export const lacks = async (root: string, sha: string, owed: string, baseSha: string): Promise<boolean> =>
  !(await isAncestor(root, owed, sha)) && (owed === baseSha || (await isAncestor(root, owed, baseSha)));

export async function conflictsWithBase(
  repo: Repository,
  { sha, parting, changes }: Work,
  baseSha: string,
  signal?: AbortSignal,
): Promise<string[]> {
  if (parting === baseSha) return [];
  const theirs = await changesBetween(repo.root, parting, baseSha);
  // A folder that was moved conflicts with a file that was added to it.
  const mayConflict =
    touch(changes, theirs) || touch(theirs, changes) || ![...changes, ...theirs].every(exists);
  const merge = mayConflict ? await mergeTrees(repo, { baseSha, sha, signal }) : null;
  return merge?.kind === 'conflict' ? merge.files : [];
}

/** Only in files that both change: either may also conflict with a part of BASE that the other has taken in. */
export async function conflictsBetween(
  repo: Repository,
  [first, second]: [Work, Work],
  baseSha: string,
  signal?: AbortSignal,
): Promise<string[]> {
  const shared = new Set(changedBy(first, pathsOf(second.changes)));
  if (shared.size === 0) return [];
  const merge = await mergeInMemory(repo, { baseSha: first.sha, sha: second.sha, signal }, baseSha);
  return merge?.kind === 'conflict' ? merge.files.filter((path) => shared.has(path)) : [];
}

export function changedBy({ changes }: Work, paths: string[]): string[] {
  const own = new Set(pathsOf(changes));
  return paths.filter((path) => own.has(path));
}

const pathsOf = (changes: Change[]): string[] => changes.map(({ path }) => path);

/** Whether one of `ours` is one of `theirs`, or lies in a folder of that name. */
function touch(ours: Change[], theirs: Change[]): boolean {
  const paths = new Set(pathsOf(theirs));
  return ours.some(({ path }) =>
    path.split('/').some((_, depth, parts) => paths.has(parts.slice(0, depth + 1).join('/'))),
  );
}
