import * as z from 'zod';
import { githubEventSchema } from './delivery/events.ts';
import { hostEventSchema } from './hosts/events.ts';
import { importedSchema } from './plans/records.ts';
import { queueEventSchema } from './queue/events.ts';
import * as records from './records.ts';
import { refusalSchema, viaSchema } from './reports.ts';
import { flag, number, text, textOrNull, texts, typed } from './schema.ts';
import { OUTCOMES } from './words.ts';

// These are the journal's format: changing one that was released needs a new JOURNAL_VERSION and a migration.

export const runStartedSchema = typed('run-started', {
  start: records.runStartSchema,
  policy: records.policySchema,
  cap: records.capSchema,
  baseSha: text,
});

const runEventSchema = z.discriminatedUnion('type', [
  /** A line of the ledger. It is stored as written, so that a lost line comes back the same. */
  typed('logged', { unit: textOrNull, text }),
  typed('configured', {
    policy: records.policySchema,
    error: textOrNull,
    change: records.configChangeSchema.optional(),
  }),
  typed('cap-set', { cap: records.capSchema }),
  typed('cap-unreadable', { why: text }),
  typed('crowded', { why: textOrNull }),
  typed('autopilot-set', { on: flag }),
  /** The machine slept, or its clock was set: back, where `ms` is negative. */
  typed('clock-jumped', { ms: number }),
  typed('limit-met', { limit: records.usageLimitSchema }),
  typed('limit-lifted', { id: number }),
  typed('base-set', { sha: text }),
  /** With `null`, what was known of BASE is forgotten. Either way, no unit waits for it any more. */
  typed('base-passed', { checks: textOrNull }),
  typed('base-failed', { host: text.optional() }),
  typed('base-checked-out', { path: text }),
  typed('base-released', {}),
  typed('sync-asked', { sha: text, branch: text.optional() }),
  typed('sync-ended', { result: records.transferSchema }),
  typed('promotion-asked', { sha: text, by: text, into: text.optional() }),
  typed('promotion-ended', { result: records.transferSchema }),
  typed('incident', { incident: records.breachSchema }),
  typed('acknowledged', { incident: number }),
  typed('outcome-set', { outcome: z.enum(OUTCOMES).nullable() }),
  typed('unit-added', {
    unit: text,
    task: records.taskSchema,
    agent: textOrNull,
    after: texts,
    home: text,
    branch: text.optional(),
  }),
  /** All of that plan that has been imported so far. */
  typed('plan-imported', { plan: text, tasks: z.array(importedSchema) }),
  typed('missions-carried', { ids: texts }),
  typed('reserved', { start: records.attemptStartSchema }),
]);

const unit = text;
const unitEventSchema = z.discriminatedUnion('type', [
  typed('unit/task-set', { unit, task: records.taskSchema }),
  typed('unit/replanned', { unit, agent: textOrNull, after: texts }),
  typed('unit/dropped', { unit }),
  typed('unit/moved', { unit, to: records.stateSchema, rest: records.restSchema.optional() }),
  /** Where it begins in a new run. With `evidence`, its head stays verified and reviewed. */
  typed('unit/carried', {
    unit,
    to: records.stateSchema,
    rest: records.restSchema.nullable(),
    evidence: records.evidenceSchema.nullable(),
  }),
  typed('unit/branch-cut', { unit, startSha: text, author: records.authorSchema.nullable() }),
  typed('unit/worktree-made', { unit }),
  typed('unit/worktree-retiring', { unit }),
  typed('unit/worktree-retired', { unit }),
  typed('unit/worktree-kept', { unit, kept: records.keptSchema }),
  typed('unit/head-pinned', { unit, head: records.headSchema }),
  typed('unit/verdicts-voided', { unit }),
  typed('unit/checked', { unit, sha: text, logs: z.array(records.checkLogSchema) }),
  typed('unit/verified', { unit, evidence: records.evidenceSchema }),
  typed('unit/leaks-suspected', { unit, ids: texts }),
  typed('unit/leaks-allowed', { unit }),
  typed('unit/base-awaited', { unit }),
  typed('unit/merge-owed', { unit, sha: text }),
  typed('unit/round-opened', { unit, seats: texts }),
  typed('unit/verdict-given', { unit, verdict: records.verdictSchema }),
  typed('unit/round-ended', { unit, passed: flag }),
  typed('unit/findings-set', { unit, findings: texts }),
  typed('unit/spent', { unit, budget: records.budgetSchema, count: number }),
  typed('unit/granted', { unit, grant: records.grantSchema }),
  typed('unit/merged', { unit, commit: text }),
  typed('unit/merge-lost', { unit }),
  typed('unit/triaged', { unit, triage: records.triageSchema.nullable() }),
  typed('unit/answered', { unit, question: text, answer: text, plan: flag.optional() }),
  typed('unit/question-left', { unit, question: records.openQuestionSchema }),
  typed('unit/go-ahead-withdrawn', { unit }),
  typed('unit/replied', { unit, text }),
  /** For its builder, when its conversation goes on. */
  typed('unit/news-added', { unit, text }),
  /** How its next builder begins, if not by going on with its work where that can be. */
  typed('unit/opening-set', { unit, opening: z.enum(['fresh', 'reopened']).nullable() }),
  typed('unit/account-set', { unit, agent: text, folders: records.accountSchema }),
  typed('unit/tip-set', { unit, sha: text }),
  typed('unit/refused', { unit, refusal: refusalSchema }),
  typed('unit/allowed', { unit, refusal: refusalSchema }),
  typed('unit/researched', { unit, text }),
  typed('unit/proposed', { unit, proposal: records.proposalSchema }),
  typed('unit/read', { unit }),
  typed('unit/checkpointed', { unit, checkpoint: records.checkpointSchema }),
  typed('unit/error-set', { unit, error: textOrNull, log: text.optional() }),
  typed('unit/parked', { unit, park: records.parkSchema }),
  typed('unit/unparked', { unit, to: records.stateSchema }),
]);

const attempt = text;
const attemptEventSchema = z.discriminatedUnion('type', [
  typed('attempt/launched', { attempt, pane: records.paneSchema }),
  typed('attempt/ended', { attempt, end: records.endSchema }),
  typed('attempt/stuck', { attempt }),
  typed('attempt/closed', { attempt }),
  typed('attempt/used', { attempt, usage: records.usageSchema }),
  typed('attempt/conversed', { attempt, id: text }),
  typed('attempt/stalled', { attempt, stall: records.stallSchema.nullable() }),
  typed('attempt/asked', { attempt, question: text, options: texts.optional(), via: viaSchema.optional() }),
  typed('attempt/wanted', { attempt, refusal: refusalSchema }),
  typed('attempt/attended', { attempt, on: flag }),
  typed('attempt/worked', { attempt }),
  typed('attempt/typed', { attempt, text }),
  typed('attempt/heard', { attempt, text }),
  typed('attempt/answered', { attempt }),
  typed('attempt/told', { attempt }),
  /** With a text, the supervisor types it into the pane, once. */
  typed('attempt/nudged', { attempt, why: z.enum(['reminder', 'go-on', 'answer']), text: textOrNull }),
]);

export const eventSchema = z.discriminatedUnion('type', [
  ...runEventSchema.options,
  ...unitEventSchema.options,
  ...attemptEventSchema.options,
  ...githubEventSchema.options,
  ...queueEventSchema.options,
  ...hostEventSchema.options,
]);

export type RunStarted = z.infer<typeof runStartedSchema>;
export type RunEvent = z.infer<typeof runEventSchema>;
export type UnitEvent = z.infer<typeof unitEventSchema>;
export type AttemptEvent = z.infer<typeof attemptEventSchema>;
export type Event = z.infer<typeof eventSchema>;
