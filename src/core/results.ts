import type { Evidence, Task } from './records.ts';

// What the supervisor finds out for the rules.

/** `listed` are the criteria in the prompt's own list; `given` came beside it. */
export type NewTask = Omit<Task, 'criteria'> & { listed: string[]; given: string[] };

export type Verification =
  | { kind: 'passed'; evidence: Evidence }
  | { kind: 'failed'; findings: string[] }
  /** Nothing was shown either way, and no builder could mend that. */
  | { kind: 'inconclusive'; why: string }
  | { kind: 'moved'; head: string };

export type MergeTrial =
  /** `commit` is BASE itself where that has the head already. */
  | { kind: 'ready'; commit: string }
  | { kind: 'checked-out'; path: string }
  | Extract<Verification, { kind: 'failed' | 'inconclusive' }>;

export type Landed =
  | { kind: 'landed' }
  | { kind: 'base-moved'; head: string | null }
  | { kind: 'checked-out'; path: string }
  | Extract<Verification, { kind: 'moved' | 'inconclusive' }>;
