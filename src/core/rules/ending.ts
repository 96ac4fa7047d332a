import { workersOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import { isLanding } from '../queue/state.ts';
import type { End } from '../records.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';

/** Begins to close a pane. The first reason stands; what follows from it waits for verified closure. */
export function endAttempt(step: Step, attempt: Attempt, end: End): void {
  if (!attempt.end) step.emit({ type: 'attempt/ended', attempt: attempt.key, end });
}

export function closeWorkers(step: Step, unit: Unit, why: string): void {
  for (const attempt of workersOf(unit)) endAttempt(step, attempt, { kind: 'closed', why });
}

/** Once BASE is being moved to a unit's merge commit, it is too late to change one's mind. */
export function requireNotLanding(run: Run, unit: Unit): void {
  if (isLanding(run, unit)) throw refused(`${unit.id} is being merged at this moment.`);
}
