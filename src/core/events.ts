import type { GithubEvent } from './github/events.ts';
import type {
  AttemptStart,
  Author,
  Budget,
  CheckLog,
  End,
  Evidence,
  Head,
  Incident,
  Landing,
  PaneRef,
  Park,
  Policy,
  RunStart,
  Stall,
  Task,
  Unit,
  Verdict,
} from './state.ts';
import type { Cap, UnitState, Usage } from './words.ts';

// These are the journal's format: changing one needs a new JOURNAL_VERSION and a migration.

export type RunStarted = { type: 'run-started'; start: RunStart; policy: Policy; cap: Cap; baseSha: string };

export type RunEvent =
  /** A line of the ledger. It is stored as written, so that a lost line comes back the same. */
  | { type: 'logged'; unit: string | null; text: string }
  | { type: 'configured'; policy: Policy; error: string | null }
  | { type: 'cap-set'; cap: Cap }
  | { type: 'cap-unreadable'; why: string }
  | { type: 'autopilot-set'; on: boolean }
  | { type: 'slept'; ms: number }
  | { type: 'base-set'; sha: string }
  | { type: 'base-passed'; checks: string | null }
  | { type: 'base-checked-out'; path: string | null }
  | { type: 'landing-set'; landing: Landing | null }
  | { type: 'sync-asked'; sha: string }
  | { type: 'sync-ended'; ok: boolean; text: string }
  | { type: 'incident'; incident: Omit<Incident, 'id' | 'at'> }
  | { type: 'acknowledged'; incident: number }
  | { type: 'outcome-set'; outcome: string | null }
  | { type: 'unit-added'; unit: string; task: Task; agent: string | null; after: string[]; home: string }
  | { type: 'reserved'; start: AttemptStart };

export type UnitEvent = { unit: string } & (
  | { type: 'unit/task-set'; task: Task }
  | { type: 'unit/dropped' }
  | { type: 'unit/moved'; to: UnitState; rest?: Unit['rest'] }
  | { type: 'unit/branch-cut'; startSha: string; author: Author | null }
  | { type: 'unit/worktree-set'; worktree: Unit['worktree']; kept: string | null }
  | { type: 'unit/head-pinned'; head: Head }
  | { type: 'unit/verdicts-voided' }
  | { type: 'unit/checked'; sha: string; logs: CheckLog[] }
  | { type: 'unit/verified'; evidence: Evidence }
  | { type: 'unit/round-opened'; seats: string[] }
  | { type: 'unit/verdict-given'; verdict: Verdict }
  | { type: 'unit/round-ended'; passed: boolean }
  | { type: 'unit/findings-set'; findings: string[] }
  | { type: 'unit/spent'; budget: Budget; count: number }
  | { type: 'unit/granted'; grant: Unit['grants'][number] }
  | { type: 'unit/merged'; commit: string | null }
  | { type: 'unit/triaged'; triage: Unit['triage'] }
  | { type: 'unit/answered'; question: string; answer: string }
  | { type: 'unit/checkpointed'; checkpoint: Unit['checkpoint'] }
  | { type: 'unit/error-set'; error: string | null }
  | { type: 'unit/parked'; park: Park }
  | { type: 'unit/unparked'; to: UnitState }
);

export type AttemptEvent = { attempt: string } & (
  | { type: 'attempt/launched'; pane: PaneRef }
  | { type: 'attempt/ended'; end: End }
  | { type: 'attempt/stuck' }
  | { type: 'attempt/closed' }
  | { type: 'attempt/used'; usage: Usage }
  | { type: 'attempt/conversed'; id: string }
  | { type: 'attempt/stalled'; stall: Stall | null }
  | { type: 'attempt/asked'; question: string }
  | { type: 'attempt/answered' }
  | { type: 'attempt/told' }
  /** With a text, the supervisor types it into the pane, once. */
  | { type: 'attempt/nudged'; why: 'reminder' | 'go-on' | 'answer'; text: string | null }
);

export type Event = RunEvent | UnitEvent | AttemptEvent | GithubEvent;
