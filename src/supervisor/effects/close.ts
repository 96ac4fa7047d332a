import { unitOf } from '../../core/lookup.ts';
import { messageOf } from '../../core/problem.ts';
import { ROLES, writes } from '../../core/roles.ts';
import type { Attempt } from '../../core/state.ts';
import { branchHead } from '../../git/branches.ts';
import type { Workplace, WorktreeRef } from '../../workplace/interface.ts';
import type { Heads } from '../branches.ts';
import { type Job, refOf, worktreeRef } from '../context.ts';
import { unlessCutOff, workplaceOf } from '../hosts/lookup.ts';
import { isRemote, jobOf } from '../hosts/site.ts';
import { bringHome } from '../hosts/worktrees.ts';
import type { Workers } from '../workers.ts';

export type Performer = Job & { workers: Workers; heads: Heads };

/** Only what the workplace verifies frees the slot. */
export async function closeAttempt(context: Performer, attempt: Attempt): Promise<void> {
  const { paths, sites, store, heads } = context;
  const { key, host } = attempt;
  const ref = refOf(context, attempt);
  const worktree = writes(attempt) ? worktreeRef(unitOf(store.run, attempt.unit)) : null;
  const troubled = unlessCutOff((error) => {
    store.feed({ type: 'closure', attempt: key, survivors: [], trouble: messageOf(error) });
    throw error;
  });
  const workplace = await workplaceOf(context, attempt);
  const ended = await (workplace && closePane(context, workplace, attempt, worktree).catch(troubled));
  const { survivors = [], doubtful } = ended ?? {};
  if (survivors.length === 0) await sites.of(host).end(jobOf(store.run.id, key)).catch(troubled);
  // A verdict on a branch that has moved must be void before it can count.
  if (ROLES[attempt.role].judgesHead) await heads.check();
  const tip = (worktree && (await branchHead(paths.root, worktree.branch).catch(() => null))) ?? undefined;
  const throwaway = !worktree && survivors.length === 0 ? sites.of(host).lasting : null;
  // The next planner may start in the step that closes this one, and in the same folder.
  const isShared = attempt.role === 'planner';
  if (isShared) await throwaway?.discard(ref);
  store.feed({ type: 'closure', attempt: key, survivors, doubtful, tip });
  if (!isShared) await throwaway?.discard(ref);
}

async function closePane(
  context: Performer,
  workplace: Workplace,
  attempt: Attempt,
  worktree: WorktreeRef | null,
): ReturnType<Workplace['close']> {
  const ended = await workplace.close({ ...refOf(context, attempt), pane: attempt.pane, worktree });
  context.workers.lastLook(attempt.key);
  if (worktree && isRemote(workplace) && ended.survivors.length === 0)
    await bringHome(context, workplace, attempt);
  return ended;
}
