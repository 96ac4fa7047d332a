import * as z from 'zod';
import { flag, number, text, textOrNull, texts, typed } from '../schema.ts';

/** A place in the merge queue: a unit's reviewed head, or (`null`) the default branch for `sync`. */
const entrySchema = z.object({ unit: textOrNull, sha: text, seq: number });
export type Entry = z.infer<typeof entrySchema>;

/** Checked merges that BASE can be moved over, from `onto` to the last of them. */
const landingSchema = z.object({
  onto: text,
  merges: z.array(z.object({ unit: textOrNull, sha: text, commit: text })),
});
export type Landing = z.infer<typeof landingSchema>;

/** The files in which a head conflicts with BASE at `onto`, and with each unit ahead of it. */
const clashesSchema = z.object({
  sha: text,
  onto: text,
  base: texts,
  units: z.array(z.object({ unit: text, files: texts })),
});
export type Clashes = z.infer<typeof clashesSchema>;

/** A unit has to take in BASE at `onto`. `reviewed` is the head that had passed, for that task, in that round. */
const raceSchema = z.object({
  onto: text,
  files: texts,
  reviewed: z.object({ sha: text, task: text, round: number }).nullable(),
});
export type Race = z.infer<typeof raceSchema>;

/** `key` stands for the tree, the commands and the environment, and gives none of them away. */
const passSchema = z.object({ key: text, sha: text, tests: number });
export type Pass = z.infer<typeof passSchema>;

const [unit, batch, host] = [text, number, text.optional()];

export const queueEventSchema = z.discriminatedUnion('type', [
  typed('queue/joined', { unit }),
  typed('queue/left', { unit }),
  typed('queue/clashes-found', { unit, clashes: clashesSchema }),
  typed('queue/race-lost', { unit, race: raceSchema }),
  /** By a unit's verification, or (`null`) by `promote`. */
  typed('queue/slot-taken', { unit: textOrNull, seq: number, host }),
  typed('queue/slot-freed', { seq: number }),
  typed('queue/batch-formed', { entries: z.array(entrySchema), onto: text, host }),
  /** A commit for each entry; `null` for one that is left out. */
  typed('queue/batch-made', { batch, commits: z.array(textOrNull) }),
  typed('queue/batch-began', { batch, host }),
  /** Its host went out of reach, so it waits for another slot. */
  typed('queue/batch-cut-off', { batch }),
  typed('queue/batch-tried', { batch, passed: flag }),
  /** Its first `count` entries become a batch of their own. */
  typed('queue/batch-split', { batch, count: number }),
  /** With all the batches that stand on it. */
  typed('queue/batch-dropped', { batch }),
  typed('queue/batch-landed', { batch }),
  typed('queue/resized', { size: number }),
  typed('queue/landing-began', { landing: landingSchema }),
  typed('queue/landing-ended', {}),
  typed('queue/tree-passed', { pass: passSchema }),
  typed('queue/pass-dropped', { key: text }),
]);

export type QueueEvent = z.infer<typeof queueEventSchema>;
