import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod';
import { commandSchema, type RawCommand } from '../core/commands.ts';
import { COORDINATING } from '../core/coordinator/table.ts';
import { command } from '../protocol/client.ts';
import { shortened } from './result.ts';
import { few, unitRow } from './rows.ts';
import { type Answer, type Call, MOST_SECONDS, type Tool } from './tool.ts';

const OUTCOMES = { 0: 'done', 1: 'failed', 3: 'held' } as const;

/** One tool for each command of the table. The supervisor decides, at each call, whether it is permitted. */
export const commandTools: Tool[] = commandSchema.options.flatMap((schema) => {
  const type = schema.shape.type.value;
  const description = COORDINATING[type].tool;
  if (description === null) return [];
  return {
    name: type,
    description,
    input: (schema as z.ZodObject).omit({ type: true }),
    call: (asked, call) => carryOut({ ...asked, type } as RawCommand, call),
  };
});

/** A command that has been sent is not taken back: a time-out or a cancellation ends only the wait for it. */
export async function carryOut(asked: RawCommand, { fleet, signal }: Call): Promise<Answer> {
  const answered = new AbortController();
  const late = sleep(MOST_SECONDS * 1000, null, { signal: AbortSignal.any([signal, answered.signal]) });
  const reply = await Promise.race([command(fleet, asked), late]).finally(() => answered.abort());
  if (!reply)
    return { outcome: 'under way', message: 'It goes on by itself. Do not repeat it: call wait or status.' };
  return {
    outcome: OUTCOMES[reply.status],
    messageMayQuoteWorkers: shortened(reply.message, 2000),
    ...few('units', reply.units, 10, unitRow),
  };
}
