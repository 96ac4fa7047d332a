import type { Mode } from '../delivery/modes.ts';
import type { HostView } from '../hosts/view-types.ts';
import type { Clash, Hours, QueueView, RunningLine } from '../queue/view-types.ts';
import type { Cap, CheckLog, ConfigChange, Criterion, End, Evidence, Proposal, Usage } from '../records.ts';
import type { Refusal } from '../reports.ts';
import type { Role, TaskKind } from '../roles.ts';
import type { Lack } from '../sandbox/explain.ts';
import type { Attempt, Unit } from '../state.ts';
import type { UnitState } from '../unit/states.ts';
import type { Activity, Outcome, ParkClass, ShownActivity } from '../words.ts';

/** What `status --json` prints and the dashboard draws. Times are milliseconds since the epoch. */
export type FleetView = {
  run: RunView;
  wip: { builders: Gauge; reviewers: Gauge; total: Gauge };
  /** Only where the config has hosts. */
  hosts?: HostView[];
  units: UnitView[];
  /** Exactly the panes that count against the cap. */
  panes: PaneView[];
  queue: QueueView;
  /** What needs a person, longest waiting first. */
  attention: Attention[];
};

/** A pool with no cap of its own shows the total's; `total.cap` is `null` unless the header has one number. */
export type Gauge = { cap: number | null; live: number };

export type RunView = {
  id: string;
  ledger: string;
  base: string;
  defaultBranch: string;
  /** The branch that `sync` and `promote` use; `null` where BASE was cut from none. */
  target: string | null;
  baseSha: string;
  delivery: Mode;
  t0: string;
  outcome: Outcome | null;
  supervisorPid: number | null;
  tmuxSocket: string;
  autopilot: boolean;
  /** Nothing can advance without a person. */
  settled: boolean;
  /** Whether any checks are configured. */
  checks: boolean;
  /** Set while the config asks for a sandbox that the machine cannot give. */
  noSandbox?: Lack;
  /** Set while BASE fails the checks. An `outage` is of a BASE that passed them a short while ago. */
  baseRed: 'outage' | 'lasting' | null;
  /** What waits for `trust`. */
  configChange: ConfigChange | null;
  reviewers: string[];
  /** The usage limits that hold an account now. */
  limits: LimitView[];
  usage: Usage;
  github: GithubRunView;
};

/** With `guessed`, the CLI gave no reset time, and `until` is when the account is tried again. */
export type LimitView = { account: string; since: number; until: number; guessed: boolean; detail: string };

/** One thing that was refused, and the units that met it. */
export type RefusalView = Refusal & { units: string[]; since: number };

/** What has happened from `since` on. */
export type Digest = {
  since: number;
  /** Merged, delivered or answered. */
  finished: { unit: string; title: string; state: UnitState }[];
  /** All that waits for a person now. */
  waiting: Attention[];
  refusals: RefusalView[];
  /** Time in which work stood still, by cause, longest first. Overlapping waits of one cause count once. */
  lost: { cause: string; ms: number }[];
  usage: Usage;
};

export type GithubRunView = {
  /** Why new pull requests are frozen. */
  frozen: string | null;
  /** What keeps GitHub from answering. */
  fault: string | null;
  /** How many issues and pull requests are open, once they have been counted. */
  open: { repository: string; issues: number; pulls: number } | null;
};

export type GithubUnitView = {
  issue: number | null;
  pull: { number: number; url: string; checks: 'pending' | 'passed' | 'failed' } | null;
  /** Other people's open pull requests that claim its issue. */
  rivals: number[];
  /** What waits for a person's yes, word for word. */
  drafts: { key: string; what: string; text: string }[];
};

export type Flags = {
  BUILD_DONE: boolean;
  PR_OPEN: boolean | null;
  BOT: boolean | null;
  REVIEWED: boolean;
  MERGED: boolean;
  WT_CLEAN: boolean;
  FOLLOWED_UP: boolean | null;
};

export type UnitView = {
  id: string;
  title: string;
  state: UnitState;
  since: number;
  /** Why it is in that state or what it waits for, in a line. */
  note: string | null;
  agent: string | null;
  after: string[];
  kind: TaskKind | 'goal' | null;
  /** Of a goal's latest proposal. */
  version?: string;
  model: string | null;
  /** What `reply` would do with a text now. */
  reply: 'message' | 'answer' | 'note' | 'continue' | 'follow-up';

  branch: string;
  /** `null` until it is made, and once it is retired. */
  worktree: string | null;
  /** The host that has that worktree; absent on this machine. */
  host?: string;
  /** The host that it is pinned to. */
  pin?: string;
  headSha: string | null;
  mergeCommit: string | null;
  round: number;
  park: { class: ParkClass; why: string } | null;
  flags: Flags;
  /** Its head was let through with no check run on it. */
  unchecked: boolean;
  /** It goes on when BASE passes the checks. */
  awaitsBase: boolean;
  clashes: Clash[];
  usage: Usage;
  /** From the latest checkpoint. */
  nextAction: string | null;
  github: GithubUnitView;
  /** While a person has its dev server running. */
  dev?: DevView;
};

/** `marker` names its pane. */
export type DevView = { address: string | null; marker: string };

export type Dialog = { question: string; options: string[]; fingerprint: string };

/** What the supervisor last read from a live pane. */
export type Reading = {
  activity: Activity;
  reason: string;
  since: number;
  dialog: Dialog | null;
  heartbeat: { at: number; note: string } | null;
  /** When its output stopped, once that is longer ago than `quietMinutes`. */
  quietSince: number | null;
};

export type ShownReading = Omit<Reading, 'activity'> & { activity: ShownActivity };

export type PaneView = ShownReading & {
  /** tmux's id; `null`, like the pid, while its checkout is being prepared. */
  id: string | null;
  /** Names the attempt in `pick`, and in a subscription's screens. */
  key: string;
  /** Names its pane to tmux, and marks its processes. */
  marker: string;
  unit: string;
  role: Role;
  attempt: number;
  agent: string;
  /** Absent on this machine. */
  host?: string;
  pid: number | null;
  startedAt: number;
  usage: Usage;
};

export type Attention = {
  /** The same for as long as the same thing waits. */
  key: string;
  kind:
    | 'dialog' // `pick`, or attach
    | 'question' // `answer`
    | 'plan' // `reply`, with a yes or with changes
    | 'proposal' // `accept`, `revise`, `reply` or `decline`
    | 'answer' // a research unit's result; `read`
    | 'refusal' // `allow`
    | 'stalled' // `send`, or attach
    | 'quiet'
    | 'stopped' // `respawn`
    | 'approval' // `approve` or `reject`
    | 'merge' // `merge`
    | 'budget' // `grant`
    | 'parked' // `answer` or `unpark`
    | 'unreachable' // `give-up`
    | 'incident' // `ack`
    | 'thread' // `follow-up`
    | 'post' // a draft for someone else's repository
    | 'trust' // `trust`
    | 'setup'; // the config, the ledger's header or a checkout is in the way
  unit: string | null;
  text: string;
  since: number;
  attempt?: string;
  incident?: number;
  /** Set where it is about a host as a whole. */
  host?: string;
  /** All of a question, plan, answer or reason, with its lines, where `text` is not. */
  whole?: string;
  options?: string[];
  /** Every unit that waits for this same thing, where there are several. `unit` is the first. */
  units?: string[];
  refusal?: Refusal;
  /** The file with the output of what failed. */
  log?: string;
};

export type AttemptView = {
  key: string;
  unit: string;
  role: Role;
  attempt: number;
  agent: string;
  host?: string;
  startedAt: number;
  closedAt: number | null;
  end: { kind: End['kind']; why: string } | null;
  usage: Usage;
  /** The file with its pane's last screens, once it is closed. It is absent if the pane never started. */
  transcript: string | null;
};

export type UnitDetail = UnitView & {
  /** When it last entered each state, even one that it left at once. */
  entered: Unit['entered'];
  promptFile: string;
  fix: boolean;
  startSha: string | null;
  summary: string | null;
  criteria: (Criterion & {
    status: 'open' | 'met' | 'delegated';
    evidence: string | null;
    to: string | null;
  })[];
  evidence: Evidence | null;
  verdicts: Unit['verdicts'];
  /** The latest head before this one that got a verdict. */
  lastReviewedSha: string | null;
  findings: string[];
  /** With absolute paths. */
  checkLogs: (CheckLog & { sha: string })[];
  answers: Unit['answers'];
  replies: string[];
  /** The result of a research task. */
  research: string | null;
  /** A goal's latest. `fault` is why it could not be accepted now. */
  proposal?: Proposal & { fault: string | null };
  /** The log of the setup line that kept its last worker from starting. */
  errorLog: string | null;
  grants: Unit['grants'];
  attempts: AttemptView[];
};

export type Timeline = { attempts: AttemptView[]; caps: { at: number; cap: Cap }[]; hours: Hours };

export type RunReport = {
  run: RunView;
  hours: Hours;
  units: (UnitDetail & { minutes: number; wasted: Waste })[];
  totals: {
    states: Partial<Record<UnitState, number>>;
    attempts: number;
    /** Pane time, summed over attempts. */
    minutes: number;
    usage: Usage;
    wasted: Waste;
    peakLivePanes: number;
    /** Units merged or delivered for each hour from the first dispatch to the last such end. */
    unitsPerHour: number | null;
    medianDoneToVerifiedMs: number | null;
    /** Builders started to mend a head that had been reported done. */
    reworkAttempts: number;
    voidedVerdicts: number;
  };
};

/** What went into workers that died. */
export type Waste = { attempts: number; minutes: number; usage: Usage };

/** What a view needs to know that is not in the journal. */
export type Surroundings = {
  ledger: string;
  supervisorPid: number | null;
  tmuxSocket: string;
  noSandbox?: Lack;
  worktree(unit: Unit): string;
  dev?(unit: Unit): DevView | undefined;
  marker(attempt: Attempt): string;
  prompt(pin: string): string;
  transcript(attempt: string): string;
  /** The absolute path of a file that the journal names relative to the fleet's folder. */
  stored(file: string): string;
  reading(attempt: string): Reading | undefined;
  running?(lane: string): RunningLine | undefined;
};
