import { badInput } from './problem.ts';
import type { AttemptStart } from './records.ts';
import type { Attempt, Run, Unit } from './state.ts';
import { oneLine } from './text.ts';
import type { UnitState } from './unit/states.ts';

export function unitOf(run: Run, id: string): Unit {
  const unit = run.units.get(id);
  if (unit) return unit;
  throw badInput(
    `There is no unit ${oneLine(id, 80)} in run ${run.id}.\nTo list the units: panefleet status`,
  );
}

/** The units in this state, or with this trait, longest in their states first. */
export function unitsIn(run: Run, which: UnitState | ((unit: Unit) => boolean)): Unit[] {
  const found: Unit[] = [];
  for (const unit of run.units.values())
    if (typeof which === 'string' ? unit.state === which : which(unit)) found.push(unit);
  return found.sort((a, b) => a.seq - b.seq);
}

/** Its state, or the one that a park interrupted. */
export const standingOf = (unit: Unit): UnitState => unit.park?.from ?? unit.state;

/** A unit's attempts whose closure is not verified. */
export const panesOf = (unit: Unit): Attempt[] =>
  unit.attempts.filter((attempt) => attempt.closedAt === null);

/** Those of them that nobody has begun to close. */
export const workersOf = (unit: Unit): Attempt[] => unit.attempts.filter((attempt) => attempt.end === null);

export const attemptKey = ({ unit, role, n }: AttemptStart): string => `${unit}.${role}.${n}`;

export const branchPrefix = (run: string): string => `panefleet/${run}/`;

export const branchOf = (unit: Unit): string => unit.branch ?? branchPrefix(unit.home) + unit.id;

/** What the config's pattern, if it has one, calls the branch of a new unit. */
export const patternedBranch = (run: Run, unit: string): string | undefined =>
  run.policy.branch?.replaceAll('{run}', run.id).replaceAll('{unit}', unit);

export const builderOf = (run: Run, unit: Pick<Unit, 'agent'>): string | null =>
  unit.agent ?? run.policy.builder;

export const triagerOf = (run: Run, unit: Unit): string | null =>
  run.policy.triager ?? run.policy.reviewers[0] ?? builderOf(run, unit);

/** Planning takes the agent that is trusted to build, unless the config names another. */
export const plannerOf = (run: Run, goal: Pick<Unit, 'agent'>): string | null =>
  goal.agent ?? run.policy.planner ?? run.policy.builder;

/** Names an attempt's throwaway checkout. A goal's planners share one name, since CLIs find a conversation by its folder. */
export const checkoutName = (key: string): string => key.replace(/(?<=\.planner)\.\d+$/, '');

/** A moment on the clock that limits run on, which neither sleep nor setting the time moves. */
export const wakingTime = (run: Run, at: number): number => at - run.skewMs;

/** The head of a unit that is past worker_done. */
export function headOf(unit: Unit): string {
  if (!unit.head) throw new Error(`${unit.id} is ${unit.state} with no pinned head`);
  return unit.head.sha;
}
