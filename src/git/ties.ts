import { findCommit, isAncestor } from './branches.ts';
import { commitTree } from './merge.ts';

// Where history is linear, `promote` gives a branch copies of BASE's commits, and git sees no kinship between the two.
// A tie records it: a commit on no branch, whose parents are what was promoted and what the branch got for it.

export type Tie = { commit: string; promoted: string; copy: string };

export async function makeTie(
  root: string,
  branch: string,
  { promoted, copy }: Omit<Tie, 'commit'>,
): Promise<void> {
  const message = `Note what was promoted to ${branch}`;
  await commitTree(root, `${copy}^{tree}`, [promoted, copy], { message, keepAs: nameOf(branch) });
}

/** The latest tie to a branch, if `base` has what was promoted and `head` still has the copy. */
export async function tieBetween(
  root: string,
  branch: string,
  base: string,
  head: string,
): Promise<Tie | null> {
  const ref = `refs/panefleet/${nameOf(branch)}`;
  const commit = await findCommit(root, ref);
  if (!commit) return null;
  const [promoted, copy] = await Promise.all([1, 2].map((side) => findCommit(root, `${commit}^${side}`)));
  const holds =
    promoted && copy && (await isAncestor(root, promoted, base)) && (await isAncestor(root, copy, head));
  return holds ? { commit, promoted, copy } : null;
}

/** In one part, since `a` and `a/b` cannot both be refs. */
const nameOf = (branch: string): string => `promoted/${encodeURIComponent(branch)}`;
