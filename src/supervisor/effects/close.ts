import { unitOf } from '../../core/lookup.ts';
import { messageOf } from '../../core/problem.ts';
import { ROLES, writes } from '../../core/roles.ts';
import type { Attempt } from '../../core/state.ts';
import { branchHead } from '../../git/branches.ts';
import type { Heads } from '../branches.ts';
import { type Job, refOf, worktreeRef } from '../context.ts';
import type { Workers } from '../workers.ts';

export type Performer = Job & { workers: Workers; heads: Heads };

/** Only what the workplace verifies frees the slot. */
export async function closeAttempt(context: Performer, attempt: Attempt): Promise<void> {
  const { store, workplace, workers, heads } = context;
  const { key, pane } = attempt;
  const ref = refOf(context, attempt);
  const worktree = writes(attempt) ? worktreeRef(unitOf(store.run, attempt.unit)) : null;
  const { survivors, doubtful } = await workplace.close({ ...ref, pane, worktree }).catch((error) => {
    store.feed({ type: 'closure', attempt: key, survivors: [], trouble: messageOf(error) });
    throw error;
  });
  workers.lastLook(key);
  // A verdict on a branch that has moved must be void before it can count.
  if (ROLES[attempt.role].judgesHead) await heads.check();
  const tip =
    (worktree && (await branchHead(context.paths.root, worktree.branch).catch(() => null))) ?? undefined;
  // The next planner may start in the step that closes this one, and in the same folder.
  const isShared = attempt.role === 'planner';
  if (isShared && survivors.length === 0) await workplace.discard(ref);
  store.feed({ type: 'closure', attempt: key, survivors, doubtful, tip });
  if (!worktree && !isShared && survivors.length === 0) await workplace.discard(ref);
}
