import { resolveAgent } from '../../agents/resolve.ts';
import type { PlanTask } from '../../core/plan.ts';
import type { PreparedTask } from '../../core/rules/plans.ts';
import { oneLine } from '../../core/text.ts';
import { storePrompt } from '../../storage/files.ts';
import type { Context } from '../context.ts';

/** Stores the prompts of a plan's tasks, for `queuePlan`. `background` ends each prompt. */
export async function prepareTasks(
  { paths, settings }: Context,
  tasks: PlanTask[],
  background = '',
): Promise<PreparedTask[]> {
  for (const agent of new Set(tasks.flatMap((task) => task.agent ?? [])))
    resolveAgent(agent, settings.config());
  return tasks.map(({ title, description, criteria = [], ...rest }) => ({
    ...rest,
    task: {
      prompt: storePrompt(paths, [title, description, background].filter(Boolean).join('\n\n')),
      title: oneLine(title, 160),
      listed: [],
      given: criteria,
      fix: false,
      verification: [],
    },
  }));
}
