import { existsSync } from 'node:fs';
import { refused } from '../../core/problem.ts';
import { someFiles } from '../../core/queue/races.ts';
import type { Unit } from '../../core/state.ts';
import { oneLine } from '../../core/text.ts';
import { isPinned } from '../../core/unit/states.ts';
import { worktreeOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';
import { worktreeRef } from '../context.ts';
/** An edit by hand that is not committed would be left out in silence. */
export async function requireCommitted({ paths, settings, workplace }: Context, unit: Unit): Promise<void> {
  if (unit.worktree !== 'present' || !isPinned(unit)) return;
  const path = worktreeOf(paths, worktreeRef(unit));
  const { dirty } = existsSync(path)
    ? await workplace.gitState(path, null, settings.config().copy)
    : { dirty: [] };
  if (dirty.length === 0) return;
  throw refused(
    `The worktree of ${unit.id} has changes that are not committed: ${oneLine(someFiles(dirty), 400)}.\nCommit them there, or to merge without them, use approve and merge.`,
  );
}
