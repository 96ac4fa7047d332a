import { salvageRef } from '../../core/hosts/effects.ts';
import { branchOf } from '../../core/lookup.ts';
import { writes } from '../../core/roles.ts';
import type { Unit } from '../../core/state.ts';
import { putBack, unfinishedOn } from '../../git/unfinished.ts';
import { worktreeOf } from '../../storage/places.ts';
import { type Job, worktreeRef } from '../context.ts';
import { isRemote, jobOf } from './site.ts';

/** A worktree ends with its job, so the next builder's gets what the last had not committed. Not so after a give-up. */
export async function goOnFromLastJob({ paths, store, workplace }: Job, unit: Unit): Promise<void> {
  const last = unit.attempts.findLast((attempt) => writes(attempt) && attempt.pane !== null);
  if (!last?.host || last.end?.kind === 'given-up') return;
  const ref = salvageRef({ id: jobOf(store.run.id, last.key) });
  const sha = await unfinishedOn(paths.root, branchOf(unit), ref);
  if (!sha) return;
  const worktree = worktreeRef(unit);
  await (isRemote(workplace) ? workplace.putBack(worktree, sha) : putBack(worktreeOf(paths, worktree), sha));
}
