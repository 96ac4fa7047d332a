import { writes } from '../roles.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { hasEnded, isFinished, type UnitState } from '../unit/states.ts';
import type { Imported } from './records.ts';

/** What a run knows that bears on importing one plan. */
export type Memory = {
  imported: Imported[];
  units: string[];
  unfinished: string[];
  dropped: string[];
  /** The units that no builder has begun. */
  unbegun?: { id: string; after: string[] }[];
  /** The other plans, if this one is not known by its name. */
  others?: { name: string; imported: Imported[] }[];
};

export function memoryOf(run: Run, plan: string): Memory {
  const units = [...run.units.values()];
  const imported = run.plans.get(plan) ?? [];
  return {
    imported,
    units: units.map(({ id }) => id),
    unfinished: units.flatMap((unit) => (hasEnded(unit) ? [] : unit.id)),
    dropped: [...run.dropped.keys()],
    unbegun: units.filter(isUnbegun).map(({ id, after }) => ({ id, after })),
    others: imported.length > 0 ? [] : [...run.plans].map(([name, imported]) => ({ name, imported })),
  };
}

const isUnbegun = (unit: Unit): boolean => !unit.head && !isFinished(unit) && !unit.attempts.some(writes);

/** The missions that this run has, and those that earlier ones finished. */
export const missionsOf = (run: Run): { id: string; state: UnitState }[] => [
  ...run.finishedMissions.map((id) => ({ id, state: 'merged' as const })),
  ...[...run.units.values()].filter(isMission).map(({ id, state }) => ({ id, state })),
];

/** What was imported or finished once is not taken again by a later run. */
export function carryPlans(step: Step, old: Run): void {
  const { units } = step.run;
  for (const [plan, imported] of old.plans) {
    const tasks = imported.map((task) =>
      task.unit && units.has(task.unit) ? task : { ...task, unit: null },
    );
    step.emit({ type: 'plan-imported', plan, tasks });
  }
  const finished = [...old.units.values()].filter((unit) => isMission(unit) && isFinished(unit));
  const ids = [...old.finishedMissions, ...finished.flatMap(({ id }) => (units.has(id) ? [] : id))];
  if (ids.length > 0) step.emit({ type: 'missions-carried', ids });
}

/** Only a mission has verification commands, and it must have one. */
const isMission = ({ task }: Unit): boolean => task.verification.length > 0;
