import type { Config } from './config.ts';
import type { GithubRun, GithubUnit } from './github/state.ts';
import type { Claim, Report } from './reports.ts';
import type { Cap, Delivery, ParkClass, Role, UnitState, Usage } from './words.ts';

/** What is fixed when a run starts. */
export type RunStart = {
  id: string;
  /** Relative to the user's checkout, so that the repository can move. */
  ledger: string;
  base: string;
  defaultBranch: string;
  forkPoint: string;
  t0: string;
  source: string;
  delivery: Delivery;
};

/** The part of the config that rules read. */
export type Policy = Pick<Config, 'reviewers' | 'triage' | 'autoMerge' | 'limits' | 'github'> & {
  builder: string | null;
  triager: string | null;
  /** The pin of the setup and check commands; `null` with no checks. */
  checks: string | null;
};

export type Run = RunStart & {
  policy: Policy;
  /** Why the saved config is not the one in force. */
  configError: string | null;
  cap: Cap;
  capError: string | null;
  capHistory: { at: number; cap: Cap }[];
  /** When the config, the header or a checkout of BASE last came into the way. */
  obstructedAt: number;
  autopilot: boolean;
  /** Where BASE stands, as far as panefleet moved it or a person accepted. */
  baseSha: string;
  /** The pin of the checks that BASE was last seen to pass. */
  basePassed: string | null;
  /** A checked merge commit that BASE is being moved to, for a unit or (`null`) for `sync`. */
  landing: Landing | null;
  /** The checkout that has BASE checked out, which merges wait for. */
  baseCheckedOut: string | null;
  /** The head of the default branch that waits in the merge queue, and how the last such merge ended. */
  sync: { sha: string; seq: number } | null;
  synced: { ok: boolean; text: string } | null;
  units: Map<string, Unit>;
  dropped: Map<string, Unit>;
  /** The attempts that count against the cap, by key: reserved, and their closure not yet verified. */
  live: Map<string, Attempt>;
  /** Incidents that nobody has acknowledged. */
  incidents: Incident[];
  usage: Usage;
  peakPanes: number;
  outcome: string | null;
  github: GithubRun;
  /** Counts events. Queues are ordered by it. */
  seq: number;
  /** Limits run on a clock that leaves out the time for which the machine slept. */
  asleepMs: number;
};

export type Landing = { unit: string | null; sha: string; onto: string; commit: string };

export type Criterion = {
  id: string;
  text: string;
  /** It comes from the prompt's own list, so editing the prompt replaces it. */
  listed?: boolean;
  /** Set where the criterion is a debt taken over from another unit. */
  from?: { unit: string; id: string };
};

export type Task = {
  /** The pin of the prompt, which is stored under that name beside the journal. */
  prompt: string;
  title: string;
  criteria: Criterion[];
  fix: boolean;
  /** A mission's own verification commands. */
  verification: string[];
};

export type Budget = 'rounds' | 'failures' | 'deaths' | 'drifts';

export type Park = {
  class: ParkClass;
  why: string;
  /** The state that `unpark` returns to the start of. */
  from: UnitState;
  /** What a worker asked and nobody answered. */
  questions?: string[];
  /** The budget that ran out; `limit` is one of time or money. */
  spent?: Budget | 'limit';
  dependency?: string;
};

export type Head = { sha: string; summary: string; claims: Claim[] };

export type CheckLog = { command: string; ok: boolean; ms: number; log: string };

export type Evidence = {
  commits: number;
  /** How many checks ran; none where none are configured. */
  checks: number;
  flaky: boolean;
  /** For a `--fix` unit whose negative control ran: whether a failing test was committed first. */
  redFirst: boolean | null;
};

export type Verdict = {
  sha: string;
  round: number;
  by: string;
  /** The reviewer's place among the round's reviewers; `null` for a person. */
  seat: number | null;
  pass: boolean;
  findings: string[];
};

export type Unit = {
  id: string;
  task: Task;
  agent: string | null;
  after: string[];
  /** The run that named its branch and worktree. A unit that is carried over keeps them. */
  home: string;
  state: UnitState;
  since: number;
  entered: Partial<Record<UnitState, number>>;
  /** When it entered its state, in the run's turns. */
  seq: number;
  addedAt: number;
  /** The commit that its branch was cut from. */
  startSha: string | null;
  /** The repository's git identity at that moment, since a worker can change git's config. */
  author: Author | null;
  head: Head | null;
  /** Set while the pinned head stands verified. */
  evidence: Evidence | null;
  /** The reviewers of the open round. */
  seats: string[];
  /** Rounds that came to an end. */
  rounds: number;
  verdicts: (Verdict & { at: number; void: boolean })[];
  reviewedSha: string | null;
  mergeCommit: string | null;
  /** Its merge as it was before BASE, which then stood at `base`, was moved off it. */
  lost: { base: string; sha: string; commit: string; evidence: Evidence | null } | null;
  /** What the next builder has to mend. */
  findings: string[];
  checkLogs: (CheckLog & { sha: string })[];
  triage: { size: string; evidence: string; frozen: boolean } | null;
  answers: { question: string; answer: string }[];
  checkpoint: { file: string; nextAction: string | null } | null;
  park: Park | null;
  spent: Record<Budget, number>;
  grants: { budget: Budget | 'limit'; by: string; why: string }[];
  /** How its last worker died, for as long as no worker has reported since. */
  lastError: string | null;
  /** Why it rests: a person closed it, so autopilot leaves it; or `stop` or a reboot did, so `resume` goes on. */
  rest: 'closed' | 'interrupted' | 'triage-interrupted' | null;
  worktree: 'none' | 'present' | 'retiring' | 'retired';
  /** Why its worktree was not retired. */
  kept: string | null;
  attempts: Attempt[];
  usage: Usage;
  doneToVerifiedMs: number[];
  github: GithubUnit;
};

export type FinalReport = Extract<Report, { kind: 'done' | 'verdict' | 'triaged' }>;

/** Why an attempt's pane is closed. */
export type End = { why: string } & (
  | { kind: 'reported'; report: FinalReport }
  | { kind: 'parked'; park: Omit<Park, 'from'> }
  /** It exited or never started. `error` is what tells one way of dying from another. */
  | { kind: 'died'; error: string | null }
  /** By `stop`, or with the tmux server. */
  | { kind: 'interrupted' }
  /** By a person, or because its work no longer counts. */
  | { kind: 'closed' }
);

/**
 * A live agent that is not working. It is `idle` after a seq with no report, where the supervisor is
 * the one to remind it, and `waiting` where only a person can get it going.
 */
export type Stall = { kind: 'dialog' | 'throttled' | 'errored' | 'idle' | 'waiting'; detail: string };

export type PaneRef = { id: string; marker: string; pid: number; startedAt: string };

export type Author = { name: string; email: string };

export type AttemptStart = {
  unit: string;
  role: Role;
  n: number;
  agent: string;
  /** The commit that a reviewer or triager looks at. */
  sha: string | null;
  seat: number | null;
  /** The key of the interrupted attempt whose conversation this one goes on with. */
  resumes: string | null;
  /** Its death would spend the unit's budget, as that of a person's respawn does not. */
  budgeted: boolean;
};

export type Attempt = AttemptStart & {
  key: string;
  reservedAt: number;
  pane: PaneRef | null;
  end: End | null;
  endedAt: number | null;
  closedAt: number | null;
  /** Its closure was tried and some process survived. */
  stuck: boolean;
  usage: Usage;
  /** The CLI's id for the conversation, by which it is resumed. */
  conversation: string | null;
  /** Times from here on are on the run's waking clock. */
  launched: number | null;
  stall: (Stall & { since: number }) | null;
  asked: { questions: string[]; since: number } | null;
  /** An answer is recorded that its pane has not been given yet. */
  owedAnswer: boolean;
  pausedSince: number | null;
  pausedMs: number;
  reminders: number;
  goOns: number;
  nudged: number;
};

export type Incident = {
  id: number;
  at: number;
  unit: string | null;
  text: string;
  /** What waits until it is acknowledged. */
  holds?: { kind: 'merges'; baseSha: string } | { kind: 'starts' } | { kind: 'agent'; agent: string };
};
