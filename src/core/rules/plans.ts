import { patternedBranch, unitOf } from '../lookup.ts';
import { someOf } from '../plans/lines.ts';
import { unitNamer } from '../plans/naming.ts';
import { orderPlan } from '../plans/order.ts';
import type { PlanImport } from '../plans/records.ts';
import type { Step } from '../step.ts';
import { counted } from '../text.ts';
import { isGoal } from '../unit/states.ts';
import { queueUnit, taskOf } from './backlog.ts';

/** A task of a plan, with its prompt stored. */
export type PreparedTask = PlanImport['tasks'][number];

/**
 * Queues all the tasks, or throws before anything changes. `after` names other tasks, or else units of the run.
 * A task whose id is taken gets a number. Returns the ids of the new units.
 */
export function queuePlan(step: Step, tasks: PreparedTask[]): string[] {
  const { run } = step;
  const open = orderPlan(tasks, (id) => run.units.has(id) && !isGoal(unitOf(run, id))).filter(
    ({ done }) => !done,
  );
  const finished = new Set(tasks.flatMap(({ id, done }) => (done ? id : [])));
  const name = unitNamer(
    [...run.units.keys(), ...run.dropped.keys()],
    (id) => patternedBranch(run, id) === run.base,
  );
  const units = new Map(open.map(({ id }) => [id, name(id)]));
  const additions = open.map(({ id, task, agent, after = [] }) => ({
    unit: units.get(id) ?? id,
    task: taskOf(id, task),
    agent,
    after: after.filter((other) => !finished.has(other)).map((other) => units.get(other) ?? other),
  }));
  for (const addition of additions) queueUnit(step, addition);
  return [...units.values()];
}

export function importPlan(
  step: Step,
  { plan, tasks, imported, delayed, moved }: PlanImport,
  by: string,
): void {
  const units = queuePlan(step, tasks);
  for (const { id, after } of delayed) {
    const unit = unitOf(step.run, id);
    step.emit({
      type: 'unit/replanned',
      unit: id,
      agent: unit.agent,
      after: [...new Set([...unit.after, ...after])],
    });
    step.log(id, `now also after ${someOf(after)}, as ${plan} has it`);
  }
  if (moved !== undefined) step.emit({ type: 'plan-imported', plan: moved, tasks: [] });
  if (units.length > 0) step.log(null, `${counted(units.length, 'task')} of ${plan} imported by ${by}`);
  if (JSON.stringify(imported) !== JSON.stringify(step.run.plans.get(plan) ?? []))
    step.emit({ type: 'plan-imported', plan, tasks: imported });
}
