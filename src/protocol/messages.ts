import * as z from 'zod';
import { badInput } from '../core/problem.ts';
import { REHEARSED } from '../core/rehearsal.ts';
import { describeIssues, flag, text, texts, typed } from '../core/schema.ts';
import type { Query } from '../core/view/queries.ts';
import type { FleetView, UnitView } from '../core/view/types.ts';
import { ACTOR_KINDS, PROTOCOL_VERSION } from './sender.ts';
import { wishSchema } from './visits.ts';

const querySchema = z.discriminatedUnion('type', [
  typed('status', {}),
  typed('detail', { unit: text }),
  typed('timeline', {}),
  typed('report', {}),
  typed('imported', { plan: text }),
  typed('missions', {}),
  typed('digest', { since: z.number() }),
  typed('refusal', { of: z.enum(REHEARSED), unit: text, sha: text.optional() }),
]) satisfies z.ZodType<Query>;

/** A client sends JSON lines. The first says what the connection is for. */
const bodySchema = z.discriminatedUnion('type', [
  typed('command', {
    /** The journal keeps it, so a command that is sent again after a crash is done once. */
    id: text.min(1),
    /** It is parsed by the supervisor of the client's own build, for which any other makes way. */
    command: z.looseObject({ type: text }),
    build: text.regex(/^\w+-\w+$/),
    env: z.record(text, text),
    cwd: text,
  }),
  typed('query', { query: querySchema }),
  typed('peek', { unit: text, colour: flag }),
  typed('visit', { unit: text, wish: wishSchema }),
  typed('subscribe', {}),
  /** On a subscription: the attempts whose screens are wanted from now on. */
  typed('screens', { attempts: texts }),
]);

const envelopeSchema = z.object({
  protocol: z.int('this is from an older panefleet; start that program again').min(PROTOCOL_VERSION),
  actor: z.object({ kind: z.enum(ACTOR_KINDS), name: text }),
});

export type Body = z.infer<typeof bodySchema>;
export type Message = z.infer<typeof envelopeSchema> & Body;
export type CommandMessage = Extract<Message, { type: 'command' }>;

export const parseMessage = (value: unknown): Message => ({
  ...parseOrRefuse(envelopeSchema, value),
  ...parseOrRefuse(bodySchema, value),
});

export function parseOrRefuse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw badInput(describeIssues(parsed.error));
}

/** What came of a command that was taken in. */
export type Reply = {
  /** The exit status: 3 where a unit is held, 1 where a step was tried and failed. */
  status: 0 | 1 | 3;
  /** For a person, in plain lines. */
  message: string;
  /** The units that it concerned, as they are now. */
  units: UnitView[];
};

export type Response<Value> =
  { value: Value; protocol?: number } | { problem: { status: 1 | 2 | 3; message: string } };

/** What a subscription receives. */
export type Update =
  | { type: 'no-run' }
  /** Only the units that changed, and their order only if it did. */
  | {
      type: 'view';
      protocol?: number;
      rest: Omit<FleetView, 'units'>;
      changed: UnitView[];
      order: string[] | null;
    }
  | { type: 'screen'; attempt: string; text: string };
