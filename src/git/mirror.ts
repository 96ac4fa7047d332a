import { checkedOutAt, HEADS, isAncestor, listRefs, requireNotCheckedOut } from './branches.ts';
import type { Repository } from './repository.ts';
import { git } from './run.ts';

// A branch whose worktree is on another machine. As with a remote-tracking branch, a ref says where it was last seen there.

const seenRef = (branch: string): string => `refs/panefleet/seen/${branch}`;

export async function readMirror(root: string, branch: string): Promise<{ here?: string; seen?: string }> {
  const names = [HEADS + branch, seenRef(branch)] as const;
  const refs = await listRefs(root, '%(refname) %(objectname)', [...names]);
  return { here: refs.get(names[0]), seen: refs.get(names[1]) };
}

/**
 * Moves the branch to `tip`, if it has moved there. Where that would lose a commit that was made here meanwhile, the
 * commit is kept under a ref that `keepAs` names, which is returned. `mayMove` has the last word.
 */
export async function mirrorBranch(
  repo: Repository,
  { branch, tip }: { branch: string; tip: string },
  { keepAs, mayMove }: { keepAs(sha: string): string; mayMove(): boolean },
): Promise<string | null> {
  const { here, seen } = await readMirror(repo.root, branch);
  if (tip === seen && here) return null;
  if (here !== tip) await requireNotCheckedOut(repo, branch);
  const kept = here && here !== seen && !(await isAncestor(repo.root, here, tip)) ? keepAs(here) : null;
  if (!mayMove()) return null;
  const updates = [
    here ? `update ${HEADS}${branch} ${tip} ${here}` : `create ${HEADS}${branch} ${tip}`,
    `update ${seenRef(branch)} ${tip}`,
    ...(kept ? [`update ${kept} ${here}`] : []),
  ];
  await git(repo.root, ['update-ref', '-m', 'panefleet: mirrored', '--stdin'], {
    input: `${updates.join('\n')}\n`,
  });
  return kept;
}

/** With `null`, the branch is on no other machine any more. */
export async function noteSeen(root: string, branch: string, sha: string | null): Promise<void> {
  await git(root, ['update-ref', ...(sha ? [seenRef(branch), sha] : ['-d', seenRef(branch)])]);
}

/** Moves a branch that no checkout here is on to a later commit. Returns whether it is there. */
export async function advanceBranch(repo: Repository, branch: string, sha: string): Promise<boolean> {
  const { here } = await readMirror(repo.root, branch);
  if (!here || (await checkedOutAt(repo, branch)) || !(await isAncestor(repo.root, here, sha))) return false;
  await git(repo.root, ['update-ref', '-m', 'panefleet: advanced', HEADS + branch, sha, here]);
  return true;
}

/** Keeps a commit under `ref`, unless the branch has it. Returns the ref if that holds anything, from before too. */
export async function keepUnlessOn(
  root: string,
  { branch, sha, ref }: { branch: string; sha: string | null; ref: string },
): Promise<string | null> {
  const { here } = await readMirror(root, branch);
  if (sha && !(here && (await isAncestor(root, sha, here)))) await git(root, ['update-ref', ref, sha]);
  return (await git(root, ['for-each-ref', '--format=%(refname)', ref])) || null;
}
