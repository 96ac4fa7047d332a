import type { GithubRun, GithubUnit } from './delivery/state.ts';
import type { Hosts, LinkState } from './hosts/state.ts';
import type { Imported } from './plans/records.ts';
import type { Landing } from './queue/events.ts';
import type { Queue } from './queue/state.ts';
import type * as Stored from './records.ts';
import type { Refusal, Via } from './reports.ts';
import type { UnitState } from './unit/states.ts';
import type { Outcome } from './words.ts';

export type Run = Stored.RunStart & {
  policy: Stored.Policy;
  /** Why the saved config is not the one in force. */
  configError: string | null;
  configChange: Stored.ConfigChange | null;
  cap: Stored.Cap;
  capError: string | null;
  /** Why work that is ready gets no pane under the cap over all fleets. */
  crowded: string | null;
  capHistory: { at: number; cap: Stored.Cap }[];
  /** When the config, the header or a checkout of BASE last came into the way. */
  obstructedAt: number;
  autopilot: boolean;
  /** Where BASE stands, as far as panefleet moved it or a person accepted. */
  baseSha: string;
  /** The pin of the checks that BASE was last seen to pass. */
  basePassed: string | null;
  /** How often running BASE has failed them, and whether it had passed them just before. */
  baseRed: { sha: string; checks: string | null; tries: number; outage: boolean; host?: string } | null;
  queue: Queue;
  hosts: Hosts;
  /** The merges that BASE is being moved over. */
  landing: Landing | null;
  /** The checkout that has BASE checked out, which merges wait for. */
  baseCheckedOut: string | null;
  /** The head of the default branch that waits in the merge queue, and how the last such merge ended. */
  sync: { sha: string; seq: number; branch: string } | null;
  synced: Stored.Transfer | null;
  /** The commit of BASE that is being merged into the default branch, and how the last such merge ended. */
  promotion: { sha: string; by: string; seq: number; into: string } | null;
  promoted: Stored.Transfer | null;
  units: Map<string, Unit>;
  dropped: Map<string, Unit>;
  /** What was imported from each plan, by this run or an earlier one. */
  plans: Map<string, Imported[]>;
  /** The missions that earlier runs finished. */
  finishedMissions: string[];
  /** The attempts that count against the cap, by key: reserved, and their closure not yet verified. */
  live: Map<string, Attempt>;
  /** Incidents that nobody has acknowledged. */
  incidents: Incident[];
  /** Every usage limit that was met. One that is not lifted holds its account. */
  usageLimits: (Stored.UsageLimit & { id: number; since: number; liftedAt: number | null })[];
  usage: Stored.Usage;
  peakPanes: number;
  outcome: Outcome | null;
  github: GithubRun;
  /** Counts events. Queues are ordered by it. */
  seq: number;
  /** How far the wall clock is ahead of the one that limits run on, by sleep and by being set. */
  skewMs: number;
};

export type Unit = {
  id: string;
  task: Stored.Task;
  agent: string | null;
  after: string[];
  /** The run that named its branch and worktree. A unit that is carried over keeps them. */
  home: string;
  /** Set where the config names branches in a way of its own. */
  branch?: string;
  state: UnitState;
  since: number;
  entered: Partial<Record<UnitState, number>>;
  /** The run's `seq` when it entered its state. */
  seq: number;
  addedAt: number;
  /** The commit that its branch was cut from. */
  startSha: string | null;
  /** The repository's git identity at that moment, since a worker can change git's config. */
  author: Stored.Author | null;
  head: Stored.Head | null;
  /** Set while the pinned head stands verified. */
  evidence: Stored.Evidence | null;
  /** The changes to tests that an earlier head of it accounted for. */
  explained: Stored.TestChanges | null;
  /** Its step failed where BASE does too, and is tried again when BASE passes. */
  awaitsBase: boolean;
  /** The commit of BASE that its next head has to contain. */
  owesMerge: string | null;
  /** The ids of the secrets that its last head was refused for, and of those that a person let through. */
  leaks: { suspected: string[]; allowed: string[] };
  /** The reviewers of the open round. */
  seats: string[];
  /** Rounds that came to an end. */
  rounds: number;
  verdicts: (Stored.Verdict & { at: number; void: boolean })[];
  reviewedSha: string | null;
  mergeCommit: string | null;
  /** Its merge as it was before BASE, which then stood at `base`, was moved off it. */
  lost: { base: string; sha: string; commit: string; evidence: Stored.Evidence | null } | null;
  /** What the next builder has to mend. */
  findings: string[];
  checkLogs: (Stored.CheckLog & { sha: string })[];
  triage: Stored.Triage | null;
  /** With `plan`, the answer is the go-ahead for it. */
  answers: { question: string; answer: string; plan?: boolean }[];
  /** What its last builder was asking when it was closed, until another starts. */
  question: Stored.OpenQuestion | null;
  /** What a person has asked for since the task was written. */
  replies: string[];
  /** What its builder has not heard. `after` is how many attempts the unit had at the time. */
  news: { text: string; after: number }[];
  opening: 'fresh' | 'reopened' | null;
  /** For each agent, the login that it first worked under. */
  accounts: Record<string, Stored.Account>;
  /** Where its branch was last seen with no builder on it. */
  tip: string | null;
  /** What its workers were refused, and what a person has granted since. */
  refusals: (Refusal & { at: number })[];
  allowed: Refusal[];
  /** The result of a research task. */
  research: { text: string; read: boolean } | null;
  /** A goal's latest. */
  proposal: Stored.Proposal | null;
  checkpoint: Stored.Checkpoint | null;
  park: Stored.Park | null;
  spent: Record<Stored.Budget, number>;
  grants: Stored.Grant[];
  /** How its last worker died, for as long as no worker has reported since. */
  lastError: string | null;
  /** The log of the setup line that failed, if that was how. */
  errorLog: string | null;
  rest: Stored.Rest | null;
  worktree: 'none' | 'present' | 'retiring' | 'retired';
  /** Where that worktree is; absent on this machine. */
  host?: string;
  /** How many attempts it had when it last left a host. Their worktree and conversations stayed behind. */
  leftAt: number;
  kept: Stored.Kept | null;
  attempts: Attempt[];
  usage: Stored.Usage;
  doneToVerifiedMs: number[];
  github: GithubUnit;
};

export type Attempt = Stored.AttemptStart & {
  key: string;
  reservedAt: number;
  pane: Stored.PaneRef | null;
  /** In a pool, the link to its own job. */
  link?: LinkState;
  end: Stored.End | null;
  endedAt: number | null;
  closedAt: number | null;
  /** Its closure was tried and some process survived. */
  stuck: boolean;
  usage: Stored.Usage;
  /** The CLI's id for the conversation, by which it is resumed. */
  conversation: string | null;
  /** Times from here on are on the run's waking clock. */
  launched: number | null;
  stall: (Stored.Stall & { since: number }) | null;
  asked: { questions: string[]; options: string[]; via: Via | null; since: number } | null;
  /** What the dialog that it last showed asks a person to allow. */
  wanted: Refusal | null;
  /** A person's terminal is on its pane. */
  attached: boolean;
  /** Replies that were typed to it, and that its CLI still holds back until the turn allows. */
  unheard: string[];
  /** Its model has answered; or it was reopened, and has been spoken to. */
  worked: boolean;
  /** An answer is recorded that its pane has not been given yet. */
  owedAnswer: boolean;
  pausedSince: number | null;
  pausedMs: number;
  reminders: number;
  goOns: number;
  nudged: number;
};

export type Incident = Stored.Breach & { id: number; at: number };
