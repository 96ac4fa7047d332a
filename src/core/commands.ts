import * as z from 'zod';
import { githubCommands } from './github/commands.ts';
import { PARK_CLASSES } from './words.ts';

const unit = z.string();
const slots = z.int().nonnegative().optional();
const said = z.string().regex(/\S/, 'must not be empty');
const command = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

/** Everything that a person can ask the supervisor to change, from the command line or the dashboard. */
export const commandSchema = z.discriminatedUnion('type', [
  command('init', {
    run: z.string().optional(),
    builders: slots,
    reviewers: slots,
    base: z.string().optional(),
    from: z.string().optional(),
    /** An absolute path. */
    ledger: z.string().optional(),
  }),
  command('add', {
    unit,
    /** `null` takes the task from the mission of the same id. */
    prompt: said.nullable(),
    agent: z.string().optional(),
    after: z.array(unit).default([]),
    criteria: z.array(said).default([]),
    fix: z.boolean().default(false),
  }),
  command('edit', { unit, prompt: said }),
  command('drop', { unit }),
  command('dispatch', { units: z.array(unit).min(1) }),
  command('close', { unit }),
  command('respawn', { unit }),
  command('wip', { builders: slots, reviewers: slots }),
  command('send', { unit, text: said }),
  command('answer', { unit, text: said }),
  /** Picks an option, by its index, in the dialog of that fingerprint. */
  command('pick', { attempt: z.string(), fingerprint: z.string(), option: z.int().nonnegative() }),
  /** With no units, all that are queued and not triaged yet. */
  command('triage', { units: z.array(unit) }),
  command('review', { unit }),
  command('merge', { unit }),
  command('approve', { unit, sha: z.string() }),
  /** With a SHA, only if that is still the unit's head. */
  command('reject', { unit, findings: z.array(said).min(1), sha: z.string().optional() }),
  command('grant', { unit, why: said }),
  command('park', { unit, class: z.enum(PARK_CLASSES), why: said }),
  command('unpark', { unit }),
  /** Acknowledges one incident, or all. */
  command('ack', { incident: z.int().optional() }),
  command('autopilot', { on: z.boolean() }),
  command('clean', {}),
  command('sync', {}),
  command('promote', {}),
  command('stop', {}),
  command('resume', {}),
  ...githubCommands,
]);

export type Command = z.infer<typeof commandSchema>;
export type RawCommand = z.input<typeof commandSchema>;
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;
