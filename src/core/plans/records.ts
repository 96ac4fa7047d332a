import * as z from 'zod';
import type { NewTask } from '../results.ts';
import { text, textOrNull } from '../schema.ts';
import type { GraphTask } from './order.ts';

/** A task that was imported. `title` is a pin, and `unit` is `null` once its unit was left behind in an earlier run. */
export const importedSchema = z.object({ id: text, title: text, unit: textOrNull });
export type Imported = z.infer<typeof importedSchema>;

/** `tasks` are the new ones, and `imported` is all that will have been imported. */
export type PlanImport = {
  plan: string;
  tasks: (GraphTask & { task: NewTask; agent?: string })[];
  imported: Imported[];
};
