import * as z from 'zod';
import { configSchema } from './config.ts';
import { MODE_NAMES } from './delivery/modes.ts';
import { planSchema } from './plan.ts';
import { claimSchema, finalReportSchema } from './reports.ts';
import { ROLE_NAMES, TASK_KINDS } from './roles.ts';
import { flag, number, text, textOrNull, texts } from './schema.ts';
import { UNIT_STATES } from './unit/states.ts';
import { PARK_CLASSES } from './words.ts';

// What events hold, and so the journal. Rules import only the types, and load no zod.

/** What is fixed when a run starts. */
export const runStartSchema = z.object({
  id: text,
  /** Relative to the user's checkout, so that the repository can move. */
  ledger: text,
  base: text,
  defaultBranch: text,
  /** The branch that `sync` and `promote` are about; `null` where BASE was cut from none. */
  cutFrom: textOrNull.optional(),
  forkPoint: text,
  t0: text,
  source: text,
  delivery: z.enum(MODE_NAMES),
});
export type RunStart = z.infer<typeof runStartSchema>;

/** The part of the config that rules read. `checks` is the pin of the setup and check commands; `null` with none. */
export const policySchema = configSchema
  .pick({ reviewers: true, triage: true, autoMerge: true, limits: true, github: true })
  .extend({
    builder: textOrNull,
    triager: textOrNull,
    planner: text.optional(),
    checks: textOrNull,
    protect: texts.optional(),
    branch: text.optional(),
    hosts: z
      .array(
        z.object({
          name: text,
          kind: z.enum(['local', 'ssh', 'nomad']),
          panes: number,
          checks: number.nullable(),
        }),
      )
      .optional(),
    /** The config's entries that share another's account, or have a fallback. */
    agents: z.record(text, z.object({ account: text, fallback: text.optional() })).optional(),
  });
export type Policy = z.infer<typeof policySchema>;

/** What panefleet.json would change, were a person to trust it. `pin` is that of the config that waits. */
export const configChangeSchema = z.object({ pin: text, diff: texts });
export type ConfigChange = z.infer<typeof configChangeSchema>;

/** The ledger header's `WIP:` field. `total` caps all panes together; `null` is a part left unsaid. */
export const capSchema = z.object({
  builders: number.nullable(),
  reviewers: number.nullable(),
  total: number.nullable(),
});
export type Cap = z.infer<typeof capSchema>;

/** Totals for one attempt so far. `null` is unknown, which is never shown as 0. */
export const usageSchema = z.object({
  tokens: number.nullable(),
  usd: number.nullable(),
  /** The part of `usd` that a flat-rate login does not pay. */
  notional: number.optional(),
  /** The part of `tokens` that is paid for at a price which is not known. */
  unpriced: number.optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** How a `sync` or a `promote` ended. */
export const transferSchema = z.object({
  kind: z.enum(['done', 'refused', 'failed']),
  text,
  conflicts: texts.optional(),
});
export type Transfer = z.infer<typeof transferSchema>;

const criterionSchema = z.object({
  id: text,
  text,
  /** It comes from the prompt's own list, so editing the prompt replaces it. */
  listed: flag.optional(),
  /** Set where the criterion is a debt taken over from another unit. */
  from: z.object({ unit: text, id: text }).optional(),
});
export type Criterion = z.infer<typeof criterionSchema>;

export const taskSchema = z.object({
  /** The pin of the prompt, which is stored under that name beside the journal. */
  prompt: text,
  title: text,
  criteria: z.array(criterionSchema),
  fix: flag,
  /** A mission's own verification commands. */
  verification: texts,
  /** With `plan`, its builder proposes before it builds. With `research`, the result is an answer, not commits. A `goal` gets a planner instead. */
  kind: z.enum([...TASK_KINDS, 'goal']).optional(),
  /** For a goal that a builder began: that builder's unit, whose prompt it has. */
  further: text.optional(),
  /** The model that its builder uses. */
  model: text.optional(),
  /** The host that it is pinned to. */
  host: text.optional(),
  /** The commit of someone's branch or pull request that its own branch begins with. */
  adopted: text.optional(),
  /** The head that it is to merge into BASE, where a `sync` or a `promote` met a conflict. */
  merges: z.object({ branch: text, sha: text }).optional(),
});
export type Task = z.infer<typeof taskSchema>;

export const stateSchema = z.enum(UNIT_STATES);

/** Why a unit rests: a person closed it, so autopilot leaves it; or `stop` or a reboot did, so `resume` goes on. */
export const restSchema = z.enum(['closed', 'interrupted', 'triage-interrupted']);
export type Rest = z.infer<typeof restSchema>;

export const budgetSchema = z.enum(['rounds', 'failures', 'deaths', 'drifts']);
export type Budget = z.infer<typeof budgetSchema>;

/** `limit` is one of time or money. */
const spentSchema = z.enum([...budgetSchema.options, 'limit']);

export const grantSchema = z.object({ budget: spentSchema, by: text, why: text });
export type Grant = z.infer<typeof grantSchema>;

/** What a worker asked and nobody has answered. */
export const openQuestionSchema = z.object({
  questions: texts,
  options: texts.optional(),
  plan: flag.optional(),
});
export type OpenQuestion = z.infer<typeof openQuestionSchema>;

export const parkSchema = z.object({
  class: z.enum(PARK_CLASSES),
  why: text,
  /** The state that `unpark` returns to the start of. */
  from: stateSchema,
  /** What a worker asked and nobody answered. */
  questions: texts.optional(),
  options: texts.optional(),
  /** The question is its builder's plan. */
  plan: flag.optional(),
  /** The budget that ran out. */
  spent: spentSchema.optional(),
  /** The unit that it waits for. */
  dependency: text.optional(),
  /** Its workers died of the same error twice running. */
  repeated: flag.optional(),
});
export type Park = z.infer<typeof parkSchema>;

export const headSchema = z.object({
  sha: text,
  summary: text,
  /** For its pull request and its merge: of the whole work, where the summary may be of a repair. */
  title: text.optional(),
  description: text.optional(),
  claims: z.array(claimSchema),
  testsChanged: text.optional(),
  /** A person committed it. */
  byHand: flag.optional(),
});
export type Head = z.infer<typeof headSchema>;

export const checkLogSchema = z.object({ command: text, ok: flag, ms: number, log: text });
export type CheckLog = z.infer<typeof checkLogSchema>;

/** The first of `count` tests of BASE that a head drops, skips or fails, and its builder's reason. */
const testChangesSchema = z.object({ changes: texts, count: number, reason: text });
export type TestChanges = z.infer<typeof testChangesSchema>;

export const evidenceSchema = z.object({
  commits: number,
  /** How many checks ran; none where none are configured. */
  checks: number,
  flaky: flag,
  /** What failed and then passed, and why that is not held against the unit. */
  flake: text.optional(),
  tests: testChangesSchema.optional(),
  /** The files under `protect` that it changes. */
  protected: texts.optional(),
  /** For a `--fix` unit whose negative control ran: whether a failing test was committed first. */
  redFirst: flag.nullable(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const verdictSchema = z.object({
  sha: text,
  round: number,
  by: text,
  /** The reviewer's place among the round's reviewers; `null` for a person. */
  seat: number.nullable(),
  /** The reviewer whose seat `by` took during a usage limit. */
  standsInFor: text.optional(),
  pass: flag,
  findings: texts,
});
export type Verdict = z.infer<typeof verdictSchema>;

export const triageSchema = z.object({ size: text, evidence: text, frozen: flag });
export type Triage = z.infer<typeof triageSchema>;

/** The units that a goal would become. `version` is a hash of them, and `by` an attempt's key or a person. */
export const proposalSchema = z.object({ plan: planSchema, version: text, by: text });
export type Proposal = z.infer<typeof proposalSchema>;

export const checkpointSchema = z.object({ file: text, nextAction: textOrNull });
export type Checkpoint = z.infer<typeof checkpointSchema>;

/** Why a worktree was not retired: it holds work, its removal `failed`, or it is `visited` by a person. */
export const keptSchema = z.object({ why: text, failed: flag, visited: flag.optional() });
export type Kept = z.infer<typeof keptSchema>;

/** Why an attempt's pane is closed. */
export const endSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reported'), why: text, report: finalReportSchema }),
  z.object({ kind: z.literal('parked'), why: text, park: parkSchema.omit({ from: true }) }),
  /** It exited or never started. `error` is what tells one way of dying from another. */
  z.object({ kind: z.literal('died'), why: text, error: textOrNull, log: text.optional() }),
  /** By `stop`, or with the tmux server. */
  z.object({ kind: z.literal('interrupted'), why: text }),
  /** Its account met a usage limit. */
  z.object({ kind: z.literal('limited'), why: text }),
  /** Its host could not be reached, or its job is `gone`. No closure was verified, and nothing of it counts. */
  z.object({ kind: z.literal('given-up'), why: text, gone: flag }),
  /** By a person, or because its work no longer counts. */
  z.object({ kind: z.literal('closed'), why: text }),
]);
export type End = z.infer<typeof endSchema>;

/**
 * A live agent that is not working. It is `idle` after a turn with no report, where the supervisor is
 * the one to remind it, and `waiting` where only a person can get it going.
 */
export const stallSchema = z.object({
  kind: z.enum(['dialog', 'throttled', 'errored', 'idle', 'waiting']),
  detail: text,
  /** It is throttled by a usage limit of its account, not by a passing overload. */
  limit: flag.optional(),
  /** When that limit is reset, if the CLI says. */
  until: number.optional(),
});
export type Stall = z.infer<typeof stallSchema>;

export const paneSchema = z.object({ id: text, marker: text, pid: number, startedAt: text });
export type PaneRef = z.infer<typeof paneSchema>;

export const authorSchema = z.object({ name: text, email: text });
export type Author = z.infer<typeof authorSchema>;

export const attemptStartSchema = z.object({
  unit: text,
  role: z.enum(ROLE_NAMES),
  n: number,
  agent: text,
  /** Absent on this machine. */
  host: text.optional(),
  /** The commit that a reviewer or triager looks at. */
  sha: textOrNull,
  seat: number.nullable(),
  /** The key of the earlier attempt whose conversation this one goes on with. */
  resumes: textOrNull,
  /** The agent whose place it takes during a usage limit. */
  standsInFor: text.optional(),
  /** It only opens that conversation, for a person to speak in. */
  reopened: flag.optional(),
  /** Its death would spend the unit's budget, as that of a person's respawn does not. */
  budgeted: flag,
});
export type AttemptStart = z.infer<typeof attemptStartSchema>;

/** The variables that name a CLI's own folder, and so its login. They hold paths, never a key. */
export const accountSchema = z.record(text, text);
export type Account = z.infer<typeof accountSchema>;

/** `until` is when the account is tried again: at the reset, or with `guessed` at a time of our own. */
export const usageLimitSchema = z.object({
  account: text,
  folders: accountSchema,
  until: number,
  guessed: flag,
  detail: text,
});
export type UsageLimit = z.infer<typeof usageLimitSchema>;

export const breachSchema = z.object({
  unit: textOrNull,
  /** Until they are acknowledged, the first four hold merges, autopilot, one agent and one slot. */
  cause: z.enum([
    ...(['base-moved', 'base-red', 'agent-paused', 'stray-pane'] as const),
    ...(['stuck', 'bad-report', 'disk-full', 'branch-moved', 'branch-deleted', 'merge-lost'] as const),
    ...(['base-lacks', 'rival', 'remote-moved', 'merged-unreviewed', 'not-posted', 'debt', 'other'] as const),
    'ref-moved',
  ]),
  /** The commit, agent, attempt or folder that the cause is about. With the two above, it tells one from another. */
  of: text,
  text,
});
export type Breach = z.infer<typeof breachSchema>;
