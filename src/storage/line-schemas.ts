import * as z from 'zod';
import { eventSchema, runStartedSchema } from '../core/events.ts';
import { number, text } from '../core/schema.ts';

/** What a journal's lines are made of. `cause` is the id of a command or a report. */
export const SCHEMAS = {
  start: z.object({ at: number, started: runStartedSchema }),
  entry: z.object({ at: number, cause: text.optional(), events: z.array(z.unknown()) }),
  event: eventSchema,
};

export type Parts = { [Name in keyof typeof SCHEMAS]: z.infer<(typeof SCHEMAS)[Name]> };

// The build puts compiled code in place of this file, and with it the checksum of the core's source.
export const RULES_SUM = 0;

export const fits = (name: keyof Parts, value: unknown): boolean => z.validate(SCHEMAS[name], value);
