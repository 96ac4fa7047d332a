import { lineOf } from './check-lines.ts';
import type { Config, SavedConfig } from './config.ts';
import { checkSlots } from './queue/order.ts';
import type { Run } from './state.ts';

type Key = keyof SavedConfig;

/** By none of these can worse work pass. */
const HARMLESS: Key[] = [
  '$schema',
  'builder',
  'triager',
  'planner',
  'triage',
  'delivery',
  'limits',
  'cacheGb',
];

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export const changedKeys = (before: SavedConfig, after: SavedConfig): Key[] =>
  (Object.keys({ ...before, ...after }) as Key[]).filter((key) => !isSame(before[key], after[key]));

/** Of what the two mean, not of how they are written. */
export const configDiff = <Table>(before: Table, after: Table): string[] => diff(before, after, '');

function diff(before: unknown, after: unknown, path: string): string[] {
  if (isSame(before, after)) return [];
  if (isTable(before) && isTable(after))
    return Object.keys({ ...before, ...after }).flatMap((key) =>
      diff(before[key], after[key], `${path}.${key}`),
    );
  const line = (sign: string, value: unknown) =>
    value === undefined ? [] : [`${sign} "${path.slice(1)}": ${JSON.stringify(value)}`];
  return [...line('-', before), ...line('+', after)];
}

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * Nothing tells who saved a file. So of a save that a worker could have made, this much applies at once: all that
 * adds to how work is judged, or does not touch it. `inForce` is `before` with the lines that were found for it.
 */
export function safePart(before: SavedConfig, inForce: Config, after: SavedConfig): SavedConfig {
  const both = (old: string[], saved: string[]) => [...old, ...saved.filter((line) => !old.includes(line))];
  const gained = after.checks?.filter((entry) => !inForce.checks.includes(lineOf(entry))) ?? [];
  const agents = { ...before.agents, ...after.agents };
  for (const name of before.reviewers) {
    const entry = before.agents[name];
    if (entry) agents[name] = entry;
    else delete agents[name];
  }
  return {
    ...before,
    ...Object.fromEntries(HARMLESS.map((key) => [key, after[key]])),
    agents,
    // A first reviewer would take the person's place.
    reviewers: before.reviewers.length > 0 ? both(before.reviewers, after.reviewers) : [],
    protect: both(
      before.protect,
      after.protect.filter((glob) => !glob.startsWith('!')),
    ),
    ...(gained.length > 0 && {
      checks: [...(before.checks ?? inForce.checks), ...gained],
      setup: before.setup ?? (inForce.setup.length > 0 ? inForce.setup : undefined),
    }),
  };
}

/** Clocks that stamp files run a little behind. */
const SLACK_MS = 50;

/**
 * Whether a worker with no sandbox was running at that time, or such a check, which runs what a worker wrote, is now.
 * `isLoose` is asked of an agent by its name, and of the checks by `null`.
 */
export function wasAtWork(
  run: Run,
  at: number,
  isLoose: (unit: string | null, agent: string | null) => boolean,
): boolean {
  const attempts = [...run.units.values(), ...run.dropped.values()]
    .flatMap((unit) => unit.attempts)
    .filter(({ reservedAt, closedAt }) => reservedAt - SLACK_MS <= at && at <= (closedAt ?? Infinity));
  return (
    attempts.some(({ unit, agent }) => isLoose(unit, agent)) ||
    checkSlots(run).some(({ unit }) => isLoose(unit, null))
  );
}

/** These run no command and pass no credential. */
const INERT: Key[] = [
  '$schema',
  'builder',
  'triager',
  'planner',
  'triage',
  'reviewers',
  'protect',
  'delivery',
  'limits',
  'cacheGb',
];

/** Whether a config that someone else wrote asks for more than `known`, which the person has chosen. */
export const needsTrust = (known: SavedConfig, theirs: SavedConfig): boolean =>
  changedKeys(known, theirs).some((key) => !INERT.includes(key));
