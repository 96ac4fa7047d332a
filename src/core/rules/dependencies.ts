import { isInBase } from '../delivery/state.ts';
import { unitOf } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { awaits, hasEnded } from '../unit/states.ts';
import { park, unpark } from './parks.ts';

export const unmetDependencies = (run: Run, unit: Unit): Unit[] =>
  unit.after.map((id) => unitOf(run, id)).filter((other) => !isInBase(other));

/** A dependency that has come to an end unmerged is surfaced, and the wait is taken up again if it revives. */
export function followDependencies(step: Step): void {
  const { run } = step;
  for (const unit of run.units.values()) {
    if (unit.after.length === 0) continue;
    // Even a unit that has begun waits again, if BASE loses what it comes after.
    const waits = awaits(unit, 'builder') && (run.autopilot || unit.state === 'held');
    if (!waits && !unit.park?.dependency) continue;
    const stuck = unmetDependencies(run, unit).find(hasEnded);
    if (waits && stuck) {
      const why = `it comes after ${stuck.id}, which is ${stuck.state} and not merged`;
      park(step, unit, { class: 'needs-human', why, dependency: stuck.id });
    } else if (!waits && !stuck) {
      unpark(step, unit, `${unit.park?.dependency} is under way again`);
    }
  }
}
