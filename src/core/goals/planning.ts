import type { PreparedCommand } from '../inputs.ts';
import { plannerOf, standingOf, unitOf } from '../lookup.ts';
import { pin } from '../pin.ts';
import type { Plan } from '../plan.ts';
import { badInput } from '../problem.ts';
import type { Task } from '../records.ts';
import { numbered } from '../rules/ids.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { counted, oneLine, shortSha } from '../text.ts';

// A goal is a unit that is never built: its result is a proposal of other units, which a person decides on.

export function startGoal(step: Step, { unit: id, agent, task }: Extract<PreparedCommand, { type: 'plan' }>) {
  requirePlanner(step.run, { agent: agent ?? null });
  step.move(addGoal(step, id, task, agent ?? null), 'planning');
  step.log(id, `goal · ${task.title}`);
}

export function requirePlanner(run: Run, goal: Pick<Unit, 'agent'>): void {
  if (plannerOf(run, goal)) return;
  throw badInput(
    'No agent can plan: none is on PATH.\nInstall one, or name your own as "planner" in panefleet.json.',
  );
}

export function plannerReported(step: Step, goal: Unit, attempt: Attempt, plan: Plan): void {
  // A person has decided while its pane was closing.
  if (['accepted', 'declined'].includes(standingOf(goal))) return;
  propose(step, goal, plan, attempt.key);
  if (goal.news.some(({ after }) => after > goal.attempts.indexOf(attempt)))
    step.log(goal.id, 'it reported before a reply reached it, so its conversation goes on');
  else step.move(goal, 'proposed');
}

/** What a builder proposes becomes a goal of its own, so its unit does not wait. It may improve on its own proposal. */
export function builderProposed(step: Step, attempt: Attempt, plan: Plan): void {
  const { run } = step;
  const { id, task } = unitOf(run, attempt.unit);
  const own = [...run.units.values()].find(
    ({ state, proposal }) => state === 'proposed' && proposal?.by === attempt.key,
  );
  const further = {
    prompt: task.prompt,
    title: oneLine(`Further to ${id}: ${task.title}`, 160),
    further: id,
  };
  const goal = own ?? addGoal(step, numbered(run, `${id.slice(0, 48)}-further`), further, null);
  propose(step, goal, plan, attempt.key);
  step.move(goal, 'proposed');
}

export function propose(step: Step, goal: Unit, plan: Plan, by: string): void {
  const version = shortSha(pin(JSON.stringify(plan)));
  step.emit({ type: 'unit/proposed', unit: goal.id, proposal: { plan, version, by } });
  step.log(goal.id, `proposal ${version} of ${counted(plan.tasks.length, 'unit')} by ${by}`);
}

/** What is finished and in the new BASE is left behind by a new run, and nothing has to wait for it. */
export function carryProposal(step: Step, goal: Unit, isLeftDone: (id: string) => boolean): void {
  if (!goal.proposal) return;
  const { plan, by } = goal.proposal;
  const own = new Set(plan.tasks.map(({ id }) => id));
  const tasks = plan.tasks.map((task) =>
    task.after ? { ...task, after: task.after.filter((id) => own.has(id) || !isLeftDone(id)) } : task,
  );
  propose(step, goal, { ...plan, tasks }, by);
}

function addGoal(step: Step, id: string, given: GoalTask, agent: string | null): Unit {
  const task: Task = { ...given, kind: 'goal', criteria: [], fix: false, verification: [] };
  step.emit({ type: 'unit-added', unit: id, task, agent, after: [], home: step.run.id });
  return unitOf(step.run, id);
}

type GoalTask = Pick<Task, 'prompt' | 'title' | 'model' | 'further'>;
