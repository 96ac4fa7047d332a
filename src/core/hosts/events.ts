import * as z from 'zod';
import { paneSchema } from '../records.ts';
import { flag, number, text, textOrNull, typed } from '../schema.ts';

/** `connecting` is a host that this supervisor has not heard from yet. `pending` is a job that has no node yet. */
const linkSchema = z.discriminatedUnion('state', [
  z.object({ state: z.literal('up'), platform: text.optional() }),
  z.object({ state: z.enum(['connecting', 'down', 'pending']), why: text }),
]);
export type Link = z.infer<typeof linkSchema>;

/** What a host still has of a unit that went on without it. It outlives its run, so it names all that it needs. */
const leftoverSchema = z.object({
  /** It is saved as refs/panefleet/salvage/ID. */
  id: text,
  host: text,
  run: text,
  unit: text,
  /** The attempt that was given up, whose pane may still run. It is `gone` where Nomad said so. */
  attempt: z.object({ key: text, reservedAt: number, pane: paneSchema.nullable(), gone: flag }).nullable(),
  worktree: z.object({ home: text, unit: text, branch: text }).nullable(),
});
export type Leftover = z.infer<typeof leftoverSchema>;

export const hostEventSchema = z.discriminatedUnion('type', [
  typed('host/linked', { host: text, link: linkSchema }),
  /** In a pool, each attempt has a link of its own. */
  typed('host/attempt-linked', { attempt: text, link: linkSchema }),
  /** The link of that attempt, or else of the host, has not been up for `unreachableMinutes`. */
  typed('host/overdue', { host: text, attempt: textOrNull }),
  /** Where a unit's worktree is, as a new run finds it. */
  typed('host/unit-housed', { unit: text, host: text }),
  /** Its next builder gets a new worktree and a new conversation, wherever there is room. */
  typed('host/unit-left', { unit: text }),
  typed('host/left-over', { leftover: leftoverSchema }),
  typed('host/salvage-failed', { id: text }),
  typed('host/salvaged', { id: text }),
]);
export type HostEvent = z.infer<typeof hostEventSchema>;
