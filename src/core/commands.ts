import * as z from 'zod';
import { githubCommands } from './delivery/commands.ts';
import { planSchema, readPlanSchema } from './plan.ts';
import { refusalSchema } from './reports.ts';
import { TASK_KINDS } from './roles.ts';
import { said, typed } from './schema.ts';
import { PARK_CLASSES } from './words.ts';

const unit = z.string();
const slots = z.int().nonnegative().optional();

/** Everything that a person can ask the supervisor to change, from the command line or the dashboard. */
export const commandSchema = z.discriminatedUnion('type', [
  typed('init', {
    run: z.string().optional(),
    builders: slots,
    reviewers: slots,
    base: z.string().optional(),
    from: z.string().optional(),
    /** An absolute path. */
    ledger: z.string().optional(),
  }),
  typed('add', {
    /** Left out, it is named after its task. */
    unit: unit.optional(),
    /** `null` takes the task from the commits of `from`, or else from the mission of the same id. */
    prompt: said.nullable(),
    agent: z.string().optional(),
    after: z.array(unit).default([]),
    criteria: z.array(said).default([]),
    fix: z.boolean().default(false),
    kind: z.enum(TASK_KINDS).optional(),
    model: said.optional(),
    host: said.optional(),
    /** A branch, or the number or address of a pull request, whose commits it begins with. */
    from: said.optional(),
    dispatch: z.boolean().optional(),
  }),
  typed('edit', {
    unit,
    prompt: said.optional(),
    agent: z.string().optional(),
    model: said.optional(),
    host: said.optional(),
    after: z.array(unit).optional(),
  }),
  typed('import-plan', { plan: readPlanSchema }),
  /** Starts a planner. Left out, `unit` is named after the goal. */
  typed('plan', { goal: said, unit: unit.optional(), agent: z.string().optional(), model: said.optional() }),
  /** Queues the units of a goal's proposal, if that is still of this version. */
  typed('accept', { unit, version: z.string() }),
  typed('decline', { unit }),
  /** Replaces a goal's proposal; with a version, only that one. */
  typed('revise', { unit, plan: planSchema, version: z.string().optional() }),
  typed('drop', { unit }),
  typed('dispatch', { units: z.array(unit).min(1) }),
  typed('close', { unit }),
  typed('respawn', { unit }),
  /** Of one unit or one host, all that is out of reach. */
  typed('give-up', { unit: unit.optional(), host: z.string().optional() }),
  typed('wip', { builders: slots, reviewers: slots }),
  typed('send', { unit, text: said }),
  typed('answer', { unit, text: said }),
  /** In any state: a message, an answer, a yes to a plan, or the next turn of a finished conversation. */
  typed('reply', { unit, text: said }),
  /** Opens a finished unit's conversation for a person to attach to, and returns once its pane is up. */
  typed('reopen', { unit }),
  /** Takes a research unit's answer out of the inbox. */
  typed('read', { unit }),
  /** Grants what was refused, for one unit or with none for the repository. */
  typed('allow', { refusals: z.array(refusalSchema).min(1), unit: unit.optional() }),
  /** Picks an option, by its index, in the dialog of that fingerprint. */
  typed('pick', { attempt: z.string(), fingerprint: z.string(), option: z.int().nonnegative() }),
  /** With no units, all that are queued and not triaged yet. */
  typed('triage', { units: z.array(unit) }),
  typed('review', { unit }),
  typed('merge', { unit }),
  typed('approve', { unit, sha: z.string() }),
  /** Approves that head, and merges it. */
  typed('land', { unit, sha: z.string() }),
  /** With a SHA, only if that is still the unit's head. */
  typed('reject', { unit, findings: z.array(said).min(1), sha: z.string().optional() }),
  typed('grant', { unit, why: said }),
  typed('park', { unit, class: z.enum(PARK_CLASSES), why: said }),
  typed('unpark', { unit }),
  /** Acknowledges one incident, or all. */
  typed('ack', { incident: z.int().optional() }),
  typed('autopilot', { on: z.boolean() }),
  /** Puts panefleet.json in force as it is; with a pin, only if it is still the change that was shown. To `look` only reads it. */
  typed('trust', { pin: z.string().optional(), look: z.boolean().optional() }),
  typed('allow-leaks', { unit }),
  /** Starts the config's `dev` line in the unit's worktree, or stops it. */
  typed('dev', { unit, stop: z.boolean().optional() }),
  typed('clean', {}),
  /** To `look` only lists the commits that would move. */
  typed('sync', {
    from: z.string().optional(),
    remote: z.boolean().optional(),
    look: z.boolean().optional(),
  }),
  typed('promote', { into: z.string().optional(), look: z.boolean().optional() }),
  typed('stop', {}),
  typed('resume', {}),
  ...githubCommands,
]);

export type Command = z.infer<typeof commandSchema>;
export type RawCommand = z.input<typeof commandSchema>;
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;
