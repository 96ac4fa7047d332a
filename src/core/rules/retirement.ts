import { panesOf } from '../lookup.ts';
import type { Kept } from '../records.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { allows } from '../unit/states.ts';

export const unitsWithWorktrees = (run: Run): Unit[] =>
  [...run.units.values(), ...run.dropped.values()].filter(
    ({ worktree }) => worktree === 'present' || worktree === 'retiring',
  );

/** Git decides whether the work in a worktree is safe; this only leaves out those still in use. */
export function askClean(step: Step): void {
  for (const unit of unitsWithWorktrees(step.run)) if (!isInUse(step.run, unit)) retire(step, unit);
}

const isInUse = (run: Run, unit: Unit): boolean =>
  run.units.has(unit.id) && (!allows(unit, 'clean') || panesOf(unit).length > 0);

/** The retirement that was put off for a person goes ahead, unless the unit is at work again. */
export function visitEnded(step: Step, id: string): void {
  const unit = step.run.units.get(id) ?? step.run.dropped.get(id);
  if (unit?.kept?.visited && !isInUse(step.run, unit)) retire(step, unit);
}

export function retire(step: Step, { id, worktree }: Unit): void {
  if (worktree === 'present') step.emit({ type: 'unit/worktree-retiring', unit: id });
}

export function retired(step: Step, id: string, kept: Kept | null): void {
  const unit = step.run.units.get(id) ?? step.run.dropped.get(id);
  if (unit?.worktree !== 'retiring') return;
  step.emit(
    kept ? { type: 'unit/worktree-kept', unit: id, kept } : { type: 'unit/worktree-retired', unit: id },
  );
  step.log(id, kept ? `worktree kept: ${kept.why}` : 'WT_CLEAN=t worktree retired');
}
