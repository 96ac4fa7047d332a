import type { CommandOf } from '../commands.ts';
import { standingOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import type { Proposal } from '../records.ts';
import { closeWorkers } from '../rules/ending.ts';
import { unpark } from '../rules/parks.ts';
import { type PreparedTask, queuePlan } from '../rules/plans.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { counted, oneLine } from '../text.ts';
import { isGoal, type UnitState } from '../unit/states.ts';
import { faultOf, idsOf, requireProposable } from './check.ts';
import { propose } from './planning.ts';

/** The only way by which a proposed unit comes to be queued. */
export function accept(
  step: Step,
  goal: Unit,
  { version, tasks }: { version: string; tasks: PreparedTask[] },
  by: string,
): void {
  requireAcceptable(step.run, goal, version);
  const units = queuePlan(step, tasks);
  settle(step, goal, 'accepted');
  step.log(goal.id, `proposal ${version} accepted by ${by}: ${counted(units.length, 'unit')} queued`);
}

export function requireAcceptable(run: Run, goal: Unit, version: string): Proposal {
  const fault = faultOf(run, openProposal(goal).plan);
  if (!fault) return openProposal(goal, version);
  throw refused(`${fault.split('\n')[0]}\nNothing was queued. To mend that: panefleet revise ${goal.id}`);
}

export function revise(step: Step, goal: Unit, { plan, version }: CommandOf<'revise'>, by: string): void {
  openProposal(goal, version);
  requireProposable(plan, idsOf(step.run));
  propose(step, goal, plan, by);
  settle(step, goal, 'proposed');
}

/** The proposal is kept, so that a change of mind loses nothing. */
export function decline(step: Step, goal: Unit, by: string): void {
  requireUndecided(goal);
  settle(step, goal, 'declined');
  step.log(goal.id, `declined by ${by}`);
}

function openProposal(goal: Unit, version?: string): Proposal {
  const { id, proposal } = goal;
  requireUndecided(goal);
  if (!proposal) throw refused(`${id} has no proposal yet.\nTo see why: panefleet status ${id}`);
  if (goal.state === 'planning')
    throw refused(
      `The planner of ${id} is to propose again.\nWait for that, or go back to its last proposal: panefleet close ${id}`,
    );
  if (version === undefined || version === proposal.version) return proposal;
  throw refused(
    `The proposal of ${id} is version ${proposal.version}, not ${oneLine(version, 40)}, so nothing was changed.\nTo read it: panefleet proposal ${id}`,
  );
}

function requireUndecided(goal: Unit): void {
  const { id } = goal;
  if (!isGoal(goal))
    throw refused(
      `${id} is no goal, so it has no proposal.\nTo answer its builder's plan: panefleet reply ${id} TEXT`,
    );
  if (standingOf(goal) === 'accepted')
    throw refused(`${id} is accepted already.\nTo withdraw one of its units: panefleet drop UNIT`);
}

function settle(step: Step, goal: Unit, to: UnitState): void {
  closeWorkers(step, goal, `it was ${to}`);
  step.move(goal, to);
  if (goal.park) unpark(step, goal, 'a person decided');
}
