import { existsSync } from 'node:fs';
import { isUp } from '../../core/hosts/lookup.ts';
import { refused } from '../../core/problem.ts';
import { someFiles } from '../../core/queue/races.ts';
import type { Unit } from '../../core/state.ts';
import { oneLine } from '../../core/text.ts';
import { isPinned } from '../../core/unit/states.ts';
import type { ActiveRun } from '../active-run.ts';
import { homeWorkplace, worktreeShown } from '../hosts/lookup.ts';
import { mirror } from '../hosts/mirror.ts';

/** An edit by hand that is not committed would be left out in silence. */
export async function requireCommitted(context: ActiveRun, unit: Unit): Promise<void> {
  if (unit.worktree !== 'present' || !isPinned(unit)) return;
  const { settings, store, heads } = context;
  // What cannot be seen is not waited for: it stays there, and its retirement says so.
  if (!isUp(store.run, unit.host)) return;
  const workplace = await homeWorkplace(context, unit);
  if (unit.host) await mirror(context, unit).then(heads.check);
  const path = worktreeShown(context, workplace, unit);
  const { dirty } =
    unit.host || existsSync(path)
      ? await workplace.gitState(path, null, settings.config().copy)
      : { dirty: [] };
  if (dirty.length === 0) return;
  throw refused(
    `The worktree of ${unit.id} has changes that are not committed: ${oneLine(someFiles(dirty), 400)}.\nCommit them there, or to merge without them, use approve and merge.`,
  );
}
