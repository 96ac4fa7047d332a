import * as z from 'zod';
import { planSchema } from './plan.ts';
import { ACTIVITIES, PARK_CLASSES } from './words.ts';

const sha = z.string().regex(/^[0-9a-f]{40,64}$/);

export const claimSchema = z.discriminatedUnion('status', [
  z.object({ id: z.string(), status: z.literal('met'), evidence: z.string().optional() }),
  z.object({ id: z.string(), status: z.literal('delegated'), to: z.string() }),
]);

export const manifestSchema = z.object({ criteria: z.array(claimSchema) });

export const finalReportSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('done'),
    sha,
    summary: z.string(),
    title: z.string().optional(),
    description: z.string().optional(),
    /** That of its leading commit, where it gives no title. */
    subject: z.string().optional(),
    claims: z.array(claimSchema),
    testsChanged: z.string().optional(),
  }),
  z.object({ kind: z.literal('verdict'), pass: z.boolean(), findings: z.array(z.string()) }),
  z.object({
    kind: z.literal('triaged'),
    size: z.enum(['S', 'M', 'L']),
    fix: z.boolean(),
    criteria: z.array(z.string()),
    evidence: z.string(),
  }),
  /** From a builder it ends nothing. */
  z.object({ kind: z.literal('proposed'), plan: planSchema }),
]);

/** What an agent was refused. `name` is what the config would list: under `sandbox`, or a command under `allow`. */
export const refusalSchema = z.object({
  what: z.enum(['host', 'write', 'read', 'command']),
  name: z.string(),
});

/** How a question was put, if not by the worker command's `ask`. */
export const viaSchema = z.enum(['prose', 'tool', 'plan']);

/** What a worker or its hooks put in the attempt's spool. It counts for that attempt alone. */
export const reportSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('heartbeat'), note: z.string() }),
  z.object({ kind: z.literal('checkpoint'), text: z.string() }),
  z.object({
    kind: z.literal('usage'),
    tokens: z.number().nonnegative().nullable(),
    usd: z.number().nonnegative().nullable(),
    notional: z.number().nonnegative().optional(),
    unpriced: z.number().nonnegative().optional(),
  }),
  z.object({
    kind: z.literal('hook'),
    activity: z.enum(ACTIVITIES).optional(),
    /** The hook's own name for what happened. */
    reason: z.string(),
    /** The CLI's id for the conversation. */
    conversation: z.string().optional(),
  }),
  /** A stop hook sent the agent back to work because it had not reported. */
  z.object({ kind: z.literal('reminded') }),
  /** The command guard refused a command. */
  z.object({ kind: z.literal('guarded'), command: z.string(), why: z.string() }),
  /** With `asking`, it is not refused yet: a dialog asks a person for it. */
  z.object({ kind: z.literal('refused'), refusal: refusalSchema, asking: z.boolean().optional() }),
  z.object({
    kind: z.literal('ask'),
    question: z.string(),
    options: z.array(z.string()).optional(),
    via: viaSchema.optional(),
  }),
  ...finalReportSchema.options,
  z.object({ kind: z.literal('park'), class: z.enum(PARK_CLASSES), why: z.string() }),
]);

export type Claim = z.infer<typeof claimSchema>;
export type Refusal = z.infer<typeof refusalSchema>;
export type Via = z.infer<typeof viaSchema>;
export type Report = z.infer<typeof reportSchema>;
export type FinalReport = z.infer<typeof finalReportSchema>;
