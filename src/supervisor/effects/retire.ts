import { branchOf, unitOf } from '../../core/lookup.ts';
import { retireWorktree } from '../../git/retire.ts';
import { worktreeOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';

/** Removes a unit's worktree if its work is safe. Returns why it is still there, if it is. */
export async function retire({ paths, settings, store }: Context, id: string): Promise<string | null> {
  const { run } = store;
  const unit = run.dropped.get(id) ?? unitOf(run, id);
  const result = await retireWorktree(paths, {
    path: worktreeOf(paths, unit),
    branch: branchOf(unit),
    // A head that is confirmed on the remote is safe, though a squash leaves it in no branch.
    safe: [run.baseSha, ...(unit.github.pull ? [unit.github.pull.pushed] : [])],
    copy: settings.config().copy,
  });
  if (result.kind === 'removed') return null;
  return result.kind === 'kept' ? result.why : `its removal failed: ${result.why}`;
}
