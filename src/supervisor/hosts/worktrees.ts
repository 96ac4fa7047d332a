import { salvageRef } from '../../core/hosts/effects.ts';
import { branchOf, unitOf } from '../../core/lookup.ts';
import { refused } from '../../core/problem.ts';
import { writes } from '../../core/roles.ts';
import type { Attempt, Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { ensureBranch, requireNotCheckedOut } from '../../git/branches.ts';
import { advanceBranch, keepUnlessOn, noteSeen, readMirror } from '../../git/mirror.ts';
import type { RemoteWorkplace } from '../../hosts/interface.ts';
import type { CheckoutSpec, Made, Setting, WorktreeRef } from '../../workplace/interface.ts';
import { type Context, worktreeRef } from '../context.ts';
import { mirror, withBranch } from './mirror.ts';
import { jobOf } from './site.ts';

/** Makes or finds a unit's worktree on a host, at the commit that its branch has here. */
export async function checkOutThere(
  context: Context,
  remote: RemoteWorkplace,
  { key, sha: start, worktree }: CheckoutSpec & { worktree: WorktreeRef & { first: boolean } },
  setting: Setting,
): Promise<Made> {
  const { paths, store } = context;
  const { branch, first } = worktree;
  const unit = unitOf(store.run, worktree.unit);
  const isThere = unit.worktree === 'present';
  await requireNotCheckedOut(paths, branch);
  if (isThere) await mirror(context, unit);
  const sha = await withBranch(branch, () => ensureBranch(paths.root, branch, start));
  if (first && sha !== start)
    throw refused(
      `The branch ${branch} already exists, at ${shortSha(sha)}, from earlier work. Rename that branch, or give the unit another id.`,
    );

  const isBehind = isThere && ((await readMirror(paths.root, branch)).seen ?? sha) !== sha;
  if (isBehind && !(await remote.fastForward(worktree, sha))) {
    const ref = await saveWork(context, remote, worktree, `${jobOf(store.run.id, key)}.before`);
    await remote.abandon(worktree);
    const text = `its worktree on ${unit.host} is made anew, since its branch was moved here`;
    store.feed({
      type: 'noted',
      unit: unit.id,
      text: ref ? `${text}; what it held is saved as ${ref}` : text,
    });
  }
  const [made] = await Promise.all([
    remote.checkout({ key, sha, worktree }, setting),
    noteSeen(paths.root, branch, sha),
  ]);
  return made;
}

/** Before the closure of a builder counts, its commits are here. In a pool, so is all else that its job would take along. */
export async function bringHome(context: Context, remote: RemoteWorkplace, attempt: Attempt): Promise<void> {
  const { paths, sites, store } = context;
  const unit = unitOf(store.run, attempt.unit);
  await mirror(context, unit);
  if (sites.of(attempt.host).lasting || !store.run.live.has(attempt.key)) return;
  const ref = await saveWork(context, remote, worktreeRef(unit), jobOf(store.run.id, attempt.key));
  await noteSeen(paths.root, branchOf(unit), null);
  const text = `what ${attempt.key} had not committed is saved as ${ref}, since its job ends`;
  if (ref) store.insist({ type: 'noted', unit: unit.id, text });
}

/** Returns the ref that has what the worktree holds beyond its branch here, if it holds any. */
export async function saveWork(
  { paths }: Context,
  remote: RemoteWorkplace,
  worktree: WorktreeRef,
  id: string,
): Promise<string | null> {
  const sha = await remote.salvage(worktree);
  return keepUnlessOn(paths.root, { branch: worktree.branch, sha, ref: salvageRef({ id }) });
}

/** Its last builder was on a host, so no agent has had its branch here. */
export const wasBuiltElsewhere = (unit: Unit): boolean =>
  (unit.host ?? unit.attempts.findLast(writes)?.host) !== undefined;

/** Moves a unit's branch on to a later commit, if nothing is lost by it. A host takes that in with its next builder. */
export const fastForwardUnit = ({ paths, workplace }: Context, unit: Unit, sha: string): Promise<boolean> =>
  wasBuiltElsewhere(unit)
    ? withBranch(branchOf(unit), () => advanceBranch(paths, branchOf(unit), sha))
    : workplace.fastForward(worktreeRef(unit), sha);
