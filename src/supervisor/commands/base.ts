import type { CommandOf } from '../../core/commands.ts';
import { isInBase } from '../../core/delivery/state.ts';
import type { Run } from '../../core/state.ts';
import { isAncestor } from '../../git/branches.ts';
import type { FleetPaths } from '../../storage/paths.ts';

/** `cwd` is where the command was typed. */
export type Init = Omit<CommandOf<'init'>, 'type'> & { cwd: string };
export type Base = { base: string; baseSha: string; defaultBranch: string; cutFrom?: string | null };

/** The units whose work the old run's BASE has, and the new one does not. */
export async function mergedElsewhere({ root }: FleetPaths, old: Run, baseSha: string): Promise<string[]> {
  // A commit that git has pruned since is not in BASE either.
  const has = (sha: string) => isAncestor(root, sha, baseSha).catch(() => false);
  if (await has(old.baseSha)) return [];
  const lacks: string[] = [];
  for (const unit of [...old.units.values()]) {
    if (isInBase(unit) && !(unit.mergeCommit && (await has(unit.mergeCommit)))) lacks.push(unit.id);
  }
  return lacks;
}
