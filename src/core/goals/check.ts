import type { Plan } from '../plan.ts';
import { asUnitId } from '../plans/naming.ts';
import { orderPlan } from '../plans/order.ts';
import { badInput, Problem } from '../problem.ts';
import type { Run } from '../state.ts';
import { oneLine } from '../text.ts';
import { isGoal } from '../unit/states.ts';
import { MOST_CRITERIA } from '../words.ts';

/** The units that a proposed one may come after, the other ids that it may not have, and who can build it. */
export type Ids = { units: string[]; reserved: string[]; agents?: string[] };

/** Throws unless the plan could be queued exactly as it is written, ids and all. */
export function requireProposable({ tasks }: Plan, { units, reserved, agents }: Ids): void {
  if (tasks.every(({ done }) => done))
    throw badInput('The proposal has no task to do.\nList at least one under "tasks".');
  const known = new Set(units);
  orderPlan(tasks, (id) => known.has(id));
  // Branch and folder names that differ only in case collide on macOS.
  const taken = new Set([...units, ...reserved].map((id) => id.toLowerCase()));
  for (const { id, agent, criteria = [] } of tasks) {
    if (asUnitId(id) !== id)
      throw badInput(`"${oneLine(id, 80)}" cannot be a unit's id.\nUse one such as ${asUnitId(id)}.`);
    if (taken.has(id.toLowerCase())) throw badInput(`The id ${id} is taken.\nGive that task another.`);
    if (criteria.length > MOST_CRITERIA)
      throw badInput(`${id} has ${criteria.length} criteria, and the limit is ${MOST_CRITERIA}.\nSplit it.`);
    if (agent !== undefined && agents && !agents.includes(agent))
      throw badInput(
        `${id} names the agent "${oneLine(agent, 80)}", and there is none.\nLeave "agent" out, or choose one of ${agents.join(', ')}.`,
      );
    taken.add(id.toLowerCase());
  }
}

/** A run changes while a proposal waits, so this is asked anew each time. */
export function faultOf(run: Run, plan: Plan): string | null {
  try {
    requireProposable(plan, idsOf(run));
    return null;
  } catch (error) {
    if (error instanceof Problem) return error.message;
    throw error;
  }
}

export function idsOf(run: Run): Ids {
  const ids: Ids = { units: [], reserved: [...run.dropped.keys()] };
  for (const unit of run.units.values()) (isGoal(unit) ? ids.reserved : ids.units).push(unit.id);
  return ids;
}
