import * as z from 'zod';
import type { NewTask } from '../results.ts';
import { text, textOrNull } from '../schema.ts';
import type { GraphTask } from './order.ts';

/** A task that was imported. `title` is a pin, and `unit` is `null` once its unit was left behind in an earlier run. */
export const importedSchema = z.object({ id: text, title: text, unit: textOrNull });
export type Imported = z.infer<typeof importedSchema>;

/** A unit that the run has, and the new ones that it is to wait for too. */
export type Delay = { id: string; after: string[] };

/** `tasks` are the new ones, `imported` is all that will have been imported, and `moved` is the plan's former name. */
export type PlanImport = {
  plan: string;
  tasks: (GraphTask & { task: NewTask; agent?: string })[];
  imported: Imported[];
  delayed: Delay[];
  moved?: string;
};
