import { isInBase } from '../delivery/state.ts';
import { unitOf } from '../lookup.ts';
import { badInput } from '../problem.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { awaits, hasEnded, isGoal } from '../unit/states.ts';
import { refusalsBehind } from './allowing.ts';
import { park, unpark } from './parks.ts';

export const unmetDependencies = (run: Run, unit: Unit): Unit[] =>
  unit.after.map((id) => unitOf(run, id)).filter((other) => !isInBase(other) && other.state !== 'answered');

/** One answer or one `allow` takes it on, so what comes after it just waits. */
const awaitsWord = (unit: Unit): boolean =>
  unit.park?.class === 'needs-human' &&
  (unit.park.questions !== undefined || refusalsBehind(unit).length > 0);

/** A dependency that has come to an end unmerged is surfaced, and the wait is taken up again if it revives. */
export function followDependencies(step: Step): void {
  const { run } = step;
  for (const unit of run.units.values()) {
    if (unit.after.length === 0) continue;
    // Even a unit that has begun waits again, if BASE loses what it comes after.
    const waits = awaits(unit, 'builder') && (run.autopilot || unit.state === 'held');
    if (!waits && !unit.park?.dependency) continue;
    const stuck = unmetDependencies(run, unit).find((other) => hasEnded(other) && !awaitsWord(other));
    if (waits && stuck) {
      const why = `it comes after ${stuck.id}, which is ${stuck.state} and not merged`;
      park(step, unit, { class: 'needs-human', why, dependency: stuck.id });
    } else if (!waits && !stuck) {
      unpark(step, unit, `${unit.park?.dependency} is under way again`);
    }
  }
}

export function requireOrder(run: Run, id: string, after: string[]): void {
  if (after.includes(id)) throw badInput(`${id} cannot come after itself: that dependency is circular.`);
  const missing = after.find((other) => !run.units.has(other));
  if (missing !== undefined)
    throw badInput(`${id} cannot come after ${missing}: there is no such unit.\nAdd that first.`);
  const goal = after.find((other) => isGoal(unitOf(run, other)));
  if (goal)
    throw badInput(`${id} cannot come after ${goal}: a goal is never merged.\nName its units instead.`);
  // Nothing comes after a unit that is yet to be added.
  for (const other of run.units.has(id) ? after : []) {
    const earlier = new Set([other]);
    for (const each of earlier) for (const before of unitOf(run, each).after) earlier.add(before);
    if (earlier.has(id))
      throw badInput(`${id} cannot come after ${other}, which waits for it: that dependency is circular.`);
  }
}
