import { resolveAgent } from '../../agents/resolve.ts';
import type { PlanTask } from '../../core/plan.ts';
import type { PreparedTask } from '../../core/rules/plans.ts';
import { oneLine } from '../../core/text.ts';
import { storePrompts } from '../../storage/files.ts';
import type { Context } from '../context.ts';

/** Stores the prompts of a plan's tasks, for `queuePlan`. `background` ends each prompt. */
export async function prepareTasks(
  { paths, settings }: Context,
  tasks: PlanTask[],
  background = '',
): Promise<PreparedTask[]> {
  requireAgents({ settings }, tasks);
  const openings = tasks.map(({ title, description }) =>
    description ? `${title}\n\n${description}` : title,
  );
  const pins = await storePrompts(paths, openings, background && `\n\n${background}`);
  return tasks.map(({ id, after, done, agent, title, criteria = [] }, at) => ({
    ...{ id, after, done, agent },
    task: {
      prompt: pins[at] ?? '',
      title: oneLine(title, 160),
      listed: [],
      given: criteria.map((criterion) => oneLine(criterion, Infinity)),
      fix: false,
      verification: [],
    },
  }));
}

export function requireAgents({ settings }: Pick<Context, 'settings'>, tasks: PlanTask[]): void {
  for (const agent of new Set(tasks.flatMap((task) => task.agent ?? [])))
    resolveAgent(agent, settings.config());
}
