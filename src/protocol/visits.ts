import * as z from 'zod';
import { text, textOrNull, texts, typed } from '../core/schema.ts';

const sha = text.regex(/^[0-9a-f]{40,64}$/);
const id = text.regex(/^\w+$/);

const errand = z.discriminatedUnion('for', [
  z.object({ for: z.literal('pane'), marker: text }),
  z.object({ for: z.literal('shell'), command: texts, remark: text }),
  z.object({ for: z.literal('editor'), line: text, files: texts }),
]);

/** What a client asks about a unit on a host. A `marker` means the host of that pane, and not of the worktree. */
export const wishSchema = z.discriminatedUnion('type', [
  typed('way', { visit: z.object({ id, errand, terminal: z.record(text, text).nullable() }) }),
  /** As `catch-up`, once the visit's program has ended. */
  typed('stay', { id, marker: text.optional() }),
  /** Answered once the host has been heard from, and its commits are here. */
  typed('catch-up', { marker: text.optional() }),
  typed('change', {
    request: z.object({
      base: sha,
      head: sha,
      since: sha.nullable(),
      only: z
        .object({ file: z.object({ path: text, renamedFrom: textOrNull }), context: z.int().optional() })
        .optional(),
    }),
  }),
]);

export type Wish = z.infer<typeof wishSchema>;
