import { panesOf } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import type { UnitState } from '../words.ts';

const AT_REST: UnitState[] = ['queued', 'stopped', 'merged', 'delivered', 'parked'];

export const unitsWithWorktrees = (run: Run): Unit[] =>
  [...run.units.values(), ...run.dropped.values()].filter(
    ({ worktree }) => worktree === 'present' || worktree === 'retiring',
  );

/** Git decides whether the work in a worktree is safe; this only leaves out those still in use. */
export function askClean(step: Step): void {
  for (const unit of unitsWithWorktrees(step.run)) {
    const inUse = step.run.units.has(unit.id) && (!AT_REST.includes(unit.state) || panesOf(unit).length > 0);
    if (!inUse) retire(step, unit);
  }
}

export function retire(step: Step, { id, worktree }: Unit): void {
  if (worktree === 'present')
    step.emit({ type: 'unit/worktree-set', unit: id, worktree: 'retiring', kept: null });
}

export function retired(step: Step, id: string, kept: string | null): void {
  const unit = step.run.units.get(id) ?? step.run.dropped.get(id);
  if (unit?.worktree !== 'retiring') return;
  step.emit({ type: 'unit/worktree-set', unit: id, worktree: kept === null ? 'retired' : 'present', kept });
  step.log(id, kept === null ? 'WT_CLEAN=t worktree retired' : `worktree kept: ${kept}`);
}
