import { badInput } from './problem.ts';
import type { Attempt, AttemptStart, Run, Unit } from './state.ts';
import { oneLine } from './text.ts';
import type { UnitState } from './words.ts';

export function unitOf(run: Run, id: string): Unit {
  const unit = run.units.get(id);
  if (unit) return unit;
  throw badInput(
    `There is no unit ${oneLine(id, 80)} in run ${run.id}.\nTo list the units: panefleet status`,
  );
}

/** The units in any of these states, longest there first. */
export function unitsIn(run: Run, ...states: UnitState[]): Unit[] {
  const found: Unit[] = [];
  for (const unit of run.units.values()) if (states.includes(unit.state)) found.push(unit);
  return found.sort((a, b) => a.seq - b.seq);
}

/** A unit's attempts whose closure is not verified. */
export const panesOf = (unit: Unit): Attempt[] =>
  unit.attempts.filter((attempt) => attempt.closedAt === null);

/** Those of them that nobody has begun to close. */
export const workersOf = (unit: Unit): Attempt[] => unit.attempts.filter((attempt) => attempt.end === null);

export const attemptKey = ({ unit, role, n }: AttemptStart): string => `${unit}.${role}.${n}`;

export const branchPrefix = (run: string): string => `panefleet/${run}/`;

export const branchOf = (unit: Unit): string => branchPrefix(unit.home) + unit.id;

export const builderOf = (run: Run, unit: Unit): string | null => unit.agent ?? run.policy.builder;

/** A moment on the clock that limits run on, which stands still while the machine sleeps. */
export const wakingTime = (run: Run, at: number): number => at - run.asleepMs;

/** The head of a unit that is past worker_done. */
export function headOf(unit: Unit): string {
  if (!unit.head) throw new Error(`${unit.id} is ${unit.state} with no pinned head`);
  return unit.head.sha;
}
