import * as z from 'zod';
import { said } from './schema.ts';

export const MOST_TASKS = 10_000;

const planTaskSchema = z.strictObject({
  id: said.describe('Names the task in this plan. Its unit is named after it.'),
  title: said.describe('What is to be done, in one line.'),
  description: z.string().optional().describe('All else that its builder has to know, in Markdown.'),
  criteria: z.array(said).optional().describe('Its acceptance criteria.'),
  after: z
    .array(said)
    .optional()
    .describe('The ids of the tasks, or of units of the run, that must be merged before it starts.'),
  done: z.boolean().optional().describe('It is finished: it is not queued, and nothing waits for it.'),
  agent: said.optional().describe('Who builds it. By default, "builder" in panefleet.json.'),
});

/** panefleet's own format of a backlog. `orderPlan` checks its graph. */
export const planSchema = z.strictObject({
  $schema: z.string().optional(),
  name: said
    .optional()
    .describe('Tells this plan from others with the same ids. By default, the path of its file.'),
  tasks: z.array(planTaskSchema).max(MOST_TASKS),
});

export type PlanTask = z.infer<typeof planTaskSchema>;
export type Plan = z.infer<typeof planSchema>;

const readTaskSchema = planTaskSchema.extend({
  /** Where it is written. */
  at: z.string(),
  /** Its tracker holds it back, and so all that waits for it. */
  later: z.boolean().optional(),
  /** The id of the task that it is a part of. */
  parent: z.string().optional(),
});

/** What each format's reader gives. */
export const readPlanSchema = z.object({
  /** Imports of one name are imports of one plan. */
  name: said,
  /** What tells a task from one import to the next. Ids that are only places in a list shift. */
  identity: z.enum(['id', 'title-or-id', 'title']),
  /** What ends every task's prompt. */
  background: z.string(),
  tasks: z.array(readTaskSchema).max(MOST_TASKS),
});

export type ReadTask = z.infer<typeof readTaskSchema>;
export type ReadPlan = z.infer<typeof readPlanSchema>;
