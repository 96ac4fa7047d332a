import type { CommandOf } from '../../core/commands.ts';
import { isInBase } from '../../core/delivery/state.ts';
import { targetOf } from '../../core/queue/transfers.ts';
import type { Run } from '../../core/state.ts';
import { isAncestor } from '../../git/branches.ts';
import { tieBetween } from '../../git/ties.ts';
import type { FleetPaths } from '../../storage/paths.ts';

/** `cwd` is where the command was typed. */
export type Init = Omit<CommandOf<'init'>, 'type'> & { cwd: string; byCoordinator?: boolean };
export type Base = { base: string; baseSha: string; defaultBranch: string; cutFrom?: string | null };

/** The units whose work the old run's BASE has, and the new one does not. */
export async function mergedElsewhere({ root }: FleetPaths, old: Run, baseSha: string): Promise<string[]> {
  // A commit that git has pruned since is not in BASE either.
  const isIn = (head: string, sha: string) => isAncestor(root, sha, head).catch(() => false);
  const target = targetOf(old);
  const tie = target && (await tieBetween(root, target, old.baseSha, baseSha).catch(() => null));
  const has = async (sha: string) => (await isIn(baseSha, sha)) || (tie ? isIn(tie.promoted, sha) : false);
  if (await has(old.baseSha)) return [];
  const lacks: string[] = [];
  for (const unit of [...old.units.values()]) {
    if (isInBase(unit) && !(unit.mergeCommit && (await has(unit.mergeCommit)))) lacks.push(unit.id);
  }
  return lacks;
}
