import * as z from 'zod';

const line = z.string().min(1);

const inCheckout = line.refine(
  (glob) => !/^[/~!:]|(^|\/)(\.\.|\.git)(\/|$)|^[./]*$/.test(glob),
  'must name files inside the checkout, from its root, such as "node_modules" or "packages/*/dist"',
);

const sharedSchema = z.strictObject({
  run: line,
  inputs: z.array(inCheckout).describe('The files, folders or globs that its outputs depend on.'),
  outputs: z.array(inCheckout).min(1).describe('The untracked files, folders or globs that it makes.'),
});

const uncachedSchema = z.strictObject({
  run: line,
  cache: z.literal(false).describe('No earlier run of it stands in for the next.'),
});

/** The keys of panefleet.json that say what runs in a checkout. */
export const lineKeys = {
  checks: z
    .array(z.union([line, uncachedSchema], 'must be a shell line, or { "run": LINE, "cache": false }'))
    .optional()
    .describe(
      "Shell lines that must pass on every head and every merge. Defaults to the project's own tests; [] means none.",
    ),
  setup: z
    .array(
      z.union(
        [line, sharedSchema, uncachedSchema],
        'must be a shell line, { "run": LINE, "inputs": [FILES], "outputs": [FILES] }, or { "run": LINE, "cache": false }',
      ),
    )
    .optional()
    .describe(
      "Shell lines run in each new checkout, or once for each state of their inputs. With no checks key, defaults to the project's own install.",
    ),
  teardown: z
    .array(line)
    .default([])
    .describe('Shell lines that undo what setup made outside a checkout, run before it goes.'),
  worktrees: line
    .optional()
    .describe('The folder that checkouts go in. Defaults to REPO.panefleet, beside yours.'),
  cacheGb: z
    .number()
    .nonnegative()
    .nullable()
    .default(10)
    .describe("Gigabytes for setup's kept outputs. With 0 it runs in every checkout; null lifts the limit."),
};

/** A line of `setup` whose outputs are made once for each state of its inputs. */
type Shared = z.infer<typeof sharedSchema>;

export type Entry = string | Shared | z.infer<typeof uncachedSchema>;

export type CheckLines = { setup: string[]; checks: string[] };

/** Plain lines, and beside them what their entries said. `uncached` are those that run every time. All run in `folder`, or at the top. */
export type Lines = CheckLines & { shared: Shared[]; uncached: CheckLines; folder?: string };

export const lineOf = (entry: Entry): string => (typeof entry === 'string' ? entry : entry.run);

export function linesOf(setup: Entry[], checks: Entry[]): Lines {
  const uncached = (entries: Entry[]) =>
    entries.flatMap((entry) => (typeof entry === 'object' && 'cache' in entry ? entry.run : []));
  return {
    setup: setup.map(lineOf),
    checks: checks.map(lineOf),
    shared: setup.filter((entry) => typeof entry === 'object' && 'outputs' in entry),
    uncached: { setup: uncached(setup), checks: uncached(checks) },
  };
}

export const reusesPasses = ({ uncached }: Lines): boolean => uncached.checks.length === 0;

/** All of them that a pass depends on. With plain lines alone it is as journals of every format have it. */
export function linesText({ setup, checks, shared, uncached, folder }: Lines): string {
  const isPlain = !folder && [shared, uncached.setup, uncached.checks].every(({ length }) => length === 0);
  return JSON.stringify(isPlain ? [setup, checks] : [setup, checks, shared, uncached, folder]);
}
