import type { Evidence, Task } from './records.ts';

// What the supervisor finds out for the rules.

/** `listed` are the criteria in the prompt's own list; `given` came beside it. */
export type NewTask = Omit<Task, 'criteria'> & { listed: string[]; given: string[] };

/**
 * With `lacks`, the head has to take in that commit of BASE. It is `blameless` where that is all that is wrong.
 * `leaks` are the ids of the secrets in its commits.
 */
export type Failed = {
  kind: 'failed';
  findings: string[];
  lacks?: string;
  leaks?: string[];
  blameless?: boolean;
};

/** Nothing was shown either way, and no builder could mend that. */
export type Inconclusive = { kind: 'inconclusive'; why: string };

export type BaseRed = { kind: 'base-red'; why: string };

export type Verification =
  /** `testChanges` are the tests of BASE that the head drops, skips or fails. */
  | { kind: 'passed'; evidence: Evidence; testChanges: string[] }
  | Failed
  | Inconclusive
  | BaseRed
  | { kind: 'moved'; head: string; byHand?: boolean };

/** An entry's merge onto what is before it. `commit` is that itself, where it has the head already. */
export type MergeMade =
  { kind: 'merged'; commit: string } | { kind: 'conflict'; files: string[] } | Inconclusive;

export type MergeTrial =
  /** With `flake`, only on a retry. */
  { kind: 'ready'; flake?: string } | Failed | Inconclusive | BaseRed;

export type Landed =
  | { kind: 'landed' }
  | { kind: 'base-moved'; head: string | null }
  | { kind: 'checked-out'; path: string }
  | { kind: 'moved'; unit: string; pinned: string; head: string; byHand?: boolean }
  | Inconclusive;
