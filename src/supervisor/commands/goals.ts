import { resolveAgent } from '../../agents/resolve.ts';
import type { CommandOf } from '../../core/commands.ts';
import { requireAcceptable } from '../../core/goals/deciding.ts';
import { unitOf } from '../../core/lookup.ts';
import { someOf } from '../../core/plans/lines.ts';
import type { Unit } from '../../core/state.ts';
import { counted } from '../../core/text.ts';
import { readPrompt } from '../../storage/files.ts';
import type { ActiveRun } from '../active-run.ts';
import type { Asker, Said } from './asker.ts';
import { awaitStarted } from './outcomes.ts';
import { prepareTasks } from './plan-tasks.ts';
import { nameFor, taskFrom } from './tasks.ts';

/** A longer goal would drown each builder's own task, and be paid for in every one. */
const LONGEST_BACKGROUND = 20_000;

export async function planGoal(active: ActiveRun, command: CommandOf<'plan'>, asker: Asker): Promise<Said> {
  const { paths, settings, store } = active;
  const { agent, model } = command;
  if (agent !== undefined) resolveAgent(agent, settings.config());
  const { prompt, title } = taskFrom(paths, command.goal);
  // Its own tasks are likely to be named after the same words.
  const unit = command.unit ?? nameFor(store, asker.id, { prompt, title: `goal ${title}` });
  settings.adopt(settings.latest(), { units: [unit] });
  asker.put({ type: 'plan', unit, agent, task: { prompt, title, ...(model && { model }) } });
  const { status, message } = await awaitStarted(store, [unit]);
  const next = status === 1 ? '' : `\nOnce it has proposed: panefleet proposal ${unit}`;
  return { status, message: message + next, about: [unit] };
}

export async function acceptProposal(
  active: ActiveRun,
  command: CommandOf<'accept'>,
  asker: Asker,
): Promise<Said> {
  const { store } = active;
  const goal = unitOf(store.run, command.unit);
  if (!store.hasDone(asker.id)) {
    const { plan } = requireAcceptable(store.run, goal, command.version);
    asker.put({ ...command, tasks: await prepareTasks(active, plan.tasks, backgroundOf(active, goal)) });
  }
  const ids = goal.proposal?.plan.tasks.flatMap(({ id, done }) => (done ? [] : id)) ?? [];
  const next = store.run.autopilot ? 'Autopilot takes them up.' : 'To build them: panefleet run';
  const message = `${goal.id} is accepted. ${counted(ids.length, 'unit')} queued: ${someOf(ids)}.\n${next}`;
  return { status: 0, message, about: [goal.id, ...ids] };
}

function backgroundOf({ paths }: ActiveRun, { task }: Unit): string {
  if (task.further) return '';
  const goal = readPrompt(paths, task.prompt);
  const quoted = (goal.length > LONGEST_BACKGROUND ? task.title : goal.trim()).replace(/^/gm, '> ');
  return `For background only: this is one unit of a larger goal, and other units do the rest of it.\n\n${quoted}`;
}
