import * as z from 'zod';
import { accountSchema, keptSchema, paneSchema, stallSchema } from '../core/records.ts';
import { reportSchema } from '../core/reports.ts';
import { flag, number, text, textOrNull, texts, typed } from '../core/schema.ts';
import { ACTIVITIES } from '../core/words.ts';
import type { Name } from './requests.ts';

// What a host sends. Agents run there, so all of it is parsed.

const sha = text.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const nothing = z.unknown().transform(() => {});
const fileName = text.regex(/^[^/\0]{1,255}$/).refine((name) => name !== '.' && name !== '..');
const unitRef = z.object({ home: fileName, unit: fileName });
const exit = { status: number.nullable(), signal: textOrNull, lastLines: texts };
const devView = z.object({ address: textOrNull, marker: text });
/** `output` is the text of its transcript. */
const devEnd = z.object({ ...exit, output: text });

const ran = z.object({
  kind: z.enum(['setup', 'probe', 'check', 'mission check', 'teardown']),
  command: text,
  outcome: z.enum(['passed', 'failed', 'cannot-start', 'timed-out']),
  exitCode: number.nullable(),
  ms: number,
  log: fileName,
  tail: text,
  cause: text.optional(),
});

export const ANSWERS = {
  hello: z.object({
    facts: z.object({
      marks: z.array(text),
      platform: text.regex(/^\w+-\w+$/),
      versions: z.object({ node: text, git: text, tmux: text }),
      root: text,
      checkouts: text,
      program: texts,
    }),
    state: text,
    now: number,
    held: z.object({ commits: z.array(sha), shallow: z.array(sha) }),
  }),
  takeCommits: nothing,
  giveCommits: nothing,
  takeFiles: nothing,
  takeSettings: nothing,
  requireReady: nothing,
  prepareSandbox: z.object({ why: text, mend: text }).optional(),
  checkout: z.object({ path: text, isNew: flag, warnings: texts }),
  setUp: z.array(ran),
  gitState: z.object({
    branch: textOrNull,
    head: text,
    dirty: texts,
    since: z
      .object({
        sha: text,
        commits: z.array(z.object({ sha: text, subject: text })),
        files: z.array(z.object({ change: text, path: text })),
      })
      .nullable(),
  }),
  launch: z.object({ pane: paneSchema, conversation: textOrNull, account: accountSchema.optional() }),
  adopt: z.object({
    found: z.array(z.object({ pane: paneSchema.optional(), fenced: flag })),
    // A stray's transcript is named after its marker.
    strays: z.array(paneSchema.extend({ marker: fileName })),
  }),
  observe: nothing,
  stance: nothing,
  heard: nothing,
  drain: nothing,
  forget: nothing,
  type: nothing,
  nudge: nothing,
  pick: text,
  tell: nothing,
  screen: text.optional(),
  screens: nothing,
  close: z.object({ survivors: z.array(number), doubtful: z.array(number).optional(), transcript: text }),
  discard: nothing,
  check: z.object({
    ran: z.array(ran),
    tests: z.array(z.object({ file: text, name: text, result: z.enum(['passed', 'failed', 'skipped']) })),
    venv: text.optional(),
  }),
  fastForward: flag,
  wasMovedIn: flag,
  retire: keptSchema.nullable(),
  setAside: textOrNull,
  sweep: nothing,
  emptyCache: flag,
  diskTaken: z.array(z.object({ path: text, bytes: number })),
  fullDisk: textOrNull,
  visitor: textOrNull,
  tip: sha.nullable(),
  salvage: sha.nullable(),
  putBack: nothing,
  abandon: nothing,
  usualLine: textOrNull,
  startDev: z.union([devView, devEnd]),
  stopDev: texts,
  stay: nothing,
  change: z.object({
    files: z.array(
      z.object({
        path: text,
        renamedFrom: textOrNull,
        status: z.enum(['added', 'deleted', 'modified', 'renamed']),
        added: number.nullable(),
        removed: number.nullable(),
        generated: flag,
        uncommitted: flag,
        patch: textOrNull,
        cut: flag,
      }),
    ),
    fileCount: number,
    uncommitted: flag,
    leftOut: texts,
  }),
  tunnel: nothing,
  stop: nothing,
} satisfies Record<Name, z.ZodType>;

/** What a listener is told, and the host keeps until it has been. */
const told = z.discriminatedUnion('type', [
  typed('report', { report: reportSchema, id: text.regex(/^[^/\0]*$/).optional() }),
  typed('bad-report', { why: text }),
  typed('heard', { text }),
  z.object({ type: z.enum(['worked', 'unasked', 'spoken-to']) }),
  typed('attended', { on: flag }),
  typed('exited', exit),
  typed('vanished', { withServer: flag }),
]);

/** What comes of a call before its answer. */
const part = z.discriminatedUnion('type', [
  typed('line', { command: text, log: fileName }),
  typed('log', { log: fileName, text, isWhole: flag }),
  typed('bytes', { data: text }),
  typed('frame', { key: text, text }),
  typed('typing', {}),
]);

export const fromHostSchema = z.discriminatedUnion('type', [
  typed('answer', { id: number, value: z.unknown().optional() }),
  typed('problem', { id: number, status: z.literal([1, 2, 3]), message: text, fullDisk: text.optional() }),
  typed('part', { id: number, part }),
  typed('told', { marker: text, number, told }),
  /** Whatever was told before this may have had a gap. */
  typed('from-start', { marker: text }),
  typed('seen', {
    marker: text,
    stall: stallSchema.nullable(),
    reading: z.object({
      activity: z.enum(ACTIVITIES),
      reason: text,
      since: number,
      dialog: z.object({ question: text, options: texts, fingerprint: text }).nullable(),
      heartbeat: z.object({ at: number, note: text }).nullable(),
      quietSince: number.nullable(),
    }),
  }),
  typed('worktrees', { worktrees: z.array(unitRef.extend({ branch: text })) }),
  typed('dev-servers', { servers: z.array(unitRef.extend({ view: devView })) }),
  typed('dev-ended', { worktree: unitRef, end: devEnd }),
  typed('note', { text }),
]);

export type Answer<N extends Name> = z.output<(typeof ANSWERS)[N]>;
export type FromHost = z.infer<typeof fromHostSchema>;
export type News = Exclude<FromHost, { id: number }>;
export type Told = z.infer<typeof told>;
export type Part = z.infer<typeof part>;
