import type { Clashes, Entry, Landing, Pass, Race } from './events.ts';
import type { Stage } from './view-types.ts';

export type Queue = {
  /** The units with a finished head, in the order in which they are meant to land. */
  line: Map<string, Place>;
  /** The verifications and the promotion that hold one of `parallelChecks`. */
  slots: { unit: string | null; seq: number; host?: string }[];
  /** The first stands on BASE, and each other on the one before it. */
  batches: Batch[];
  /** The most entries that a new batch takes. */
  size: number;
  /** By key. */
  passes: Map<string, Pass>;
  hours: Clocks;
};

export type Place = {
  clashes: Clashes | null;
  /** The units behind it that clash with it. */
  behind: Clashes['units'];
  /** A unit that it clashed with has left the line since. */
  outdated: boolean;
  /** Set once it has gone back for a conflict. It keeps its place until it lands. */
  race: Race | null;
};

export type Batch = {
  id: number;
  entries: Entry[];
  onto: string;
  /** The pin of the checks that it is tried under. */
  checks: string | null;
  /** Whose slot it holds or last held; absent on this machine. */
  host?: string;
  /** Each entry's merge onto the one before, once they are made. */
  commits: string[];
  state: 'making' | 'waiting' | 'checking' | 'red' | 'passed';
  /** It is checked as one entry on BASE itself, so a failure can be laid at that entry's door. */
  alone: boolean;
  /** An entry could not be merged behind it, and is tried on BASE before any later one. */
  closed: boolean;
};

/** On the waking clock. `open` is the stage that each unit is in, and `slotMs` the time for which slots were held. */
export type Clocks = {
  spent: Partial<Record<Stage, number>>;
  open: Map<string, { stage: Stage; since: number }>;
  slotMs: number;
  slotsHeld: { count: number; since: number };
};

/** Near the fewest check runs for each unit, whether one in fifty fails or one in five. */
const FIRST_BATCH_SIZE = 8;

export const newQueue = (): Queue => ({
  line: new Map(),
  slots: [],
  batches: [],
  size: FIRST_BATCH_SIZE,
  passes: new Map(),
  hours: { spent: {}, open: new Map(), slotMs: 0, slotsHeld: { count: 0, since: 0 } },
});

export const tipOf = ({ commits, onto }: Pick<Batch, 'commits' | 'onto'>): string => commits.at(-1) ?? onto;

export const landingTip = ({ merges, onto }: Landing): string => merges.at(-1)?.commit ?? onto;

export const holdsSlot = ({ state }: Batch): boolean => state === 'making' || state === 'checking';

export const slotsHeld = ({ slots, batches }: Queue): number =>
  slots.length + batches.filter(holdsSlot).length;

export const batchOf = ({ batches }: Queue, unit: string | null): Batch | undefined =>
  batches.find(({ entries }) => entries.some((entry) => entry.unit === unit));

/** BASE is being moved to its merge at this moment. */
export const isLanding = (run: { landing: Landing | null }, { id }: { id: string }): boolean =>
  run.landing?.merges.some(({ unit }) => unit === id) ?? false;
