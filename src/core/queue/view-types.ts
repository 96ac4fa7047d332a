/** All that runs under `parallelChecks`, or waits to. */
export type QueueView = {
  /** `limits.parallelChecks`, or the sum over the hosts. */
  slots: number | null;
  /** The most units that the next batch takes. */
  batchSize: number;
  /** Why nothing is merged at present. */
  held: string | null;
  /** The batches in the order in which they land, then the other checks that run, then all that waits. */
  items: QueueItem[];
};

export type QueueItem = {
  /** The same for as long as it is listed. */
  key: string;
  kind: 'merge' | 'verify' | 'sync' | 'promote' | 'base';
  /** Those of a batch in the order in which they are merged. */
  units: string[];
  /** A batch that has `passed` or is `red` waits for those before it. */
  state: 'waiting' | 'checking' | 'passed' | 'red' | 'landing';
  /** What it waits for or stands on, in a line. */
  note: string | null;
  running: RunningLine | null;
  /** Where it is checking; absent on this machine. */
  host?: string;
};

/** The line of setup or checks that runs now. `log` is an absolute path, and the file grows while it does. */
export type RunningLine = { command: string; log: string; since: number };

/** The files in which a head conflicts with another unit's, or (`null`) with BASE. */
export type Clash = { unit: string | null; files: string[] };

export type Stage =
  | 'dependency'
  | 'builder-slot'
  | 'building'
  | 'clash'
  | 'check-slot'
  | 'verifying'
  | 'reviewer-slot'
  | 'reviewing'
  | 'merging'
  | 'remote'
  | 'red-base'
  | 'person';

/** Where the time went, summed over units. */
export type Hours = {
  /** Those that took any time, in the order of the pipeline. */
  stages: { stage: Stage; label: string; waits: boolean; ms: number }[];
  /** The one setting that would help most, if any would. `text` is a whole sentence, with the way to change it. */
  advice: { setting: string; text: string } | null;
};
