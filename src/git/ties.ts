import { findCommit, isAncestor } from './branches.ts';
import { commitTree } from './merge.ts';
import { git } from './run.ts';
// Where history is linear, `promote` gives a branch copies of BASE's commits, and git sees no kinship between the two.
// A tie records it: a commit on no branch, whose parents are what was promoted and what the branch got for it.

/** `copy` is that commit as the branch has it now. */
export type Tie = { promoted: string; copy: string };

export async function makeTie(root: string, branch: string, { promoted, copy }: Tie): Promise<void> {
  const message = `Note what was promoted to ${branch}`;
  await commitTree(root, `${copy}^{tree}`, [...new Set([promoted, copy])], {
    message,
    keepAs: nameOf(branch),
  });
}

/** The latest tie to a branch, if `base` has what was promoted and `head` still has the copy, even rebased. */
export async function tieBetween(
  root: string,
  branch: string,
  base: string,
  head: string,
): Promise<Tie | null> {
  const commit = await findCommit(root, `refs/panefleet/${nameOf(branch)}`);
  if (!commit) return null;
  const [promoted, made] = await Promise.all([1, 2].map((side) => findCommit(root, `${commit}^${side}`)));
  if (!promoted || !(await isAncestor(root, promoted, base))) return null;
  const copy = await standInFor(root, made ?? promoted, head);
  return copy ? { promoted, copy } : null;
}

/** `head` as git would see it if it had what was promoted: the same tree, so that only later work is merged. */
export async function withKin(root: string, head: string, tie: Tie | null): Promise<string> {
  if (!tie || (await isAncestor(root, tie.promoted, head))) return head;
  return commitTree(root, `${head}^{tree}`, [head, tie.promoted], {
    message: 'Note what was promoted',
    keepAs: 'kin',
  });
}

/** A rebase keeps a commit's author, date and subject. */
async function standInFor(root: string, sha: string, head: string): Promise<string | null> {
  if (await isAncestor(root, sha, head)) return sha;
  const log = async (...range: string[]) =>
    (await git(root, ['log', '--no-show-signature', '--format=%H %at %ae %s', ...range, '--'])).split('\n');
  const [[own = ''], theirs] = await Promise.all([log('-1', sha), log(head, `^${sha}`)]);
  return (
    theirs.find((line) => line.slice(sha.length) === own.slice(sha.length))?.slice(0, sha.length) ?? null
  );
}

/** In one part, since `a` and `a/b` cannot both be refs. */
const nameOf = (branch: string): string => `promoted/${encodeURIComponent(branch)}`;
