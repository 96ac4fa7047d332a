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
  | { kind: 'moved'; head: string };

export type MergeTrial =
  /** `commit` is BASE itself where that has the head already. */
  | { kind: 'ready'; commit: string; flake?: string }
  | { kind: 'checked-out'; path: string }
  | Failed
  | Inconclusive
  | BaseRed;

export type Landed =
  | { kind: 'landed' }
  | { kind: 'base-moved'; head: string | null }
  | { kind: 'checked-out'; path: string }
  | Extract<Verification, { kind: 'moved' | 'inconclusive' }>;
