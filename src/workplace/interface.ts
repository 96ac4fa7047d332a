import type { Config } from '../core/config.ts';
import type { AttemptInput } from '../core/inputs.ts';
import type { Checked, Ran } from '../core/ran.ts';
import type { Account, Kept, PaneRef, Stall } from '../core/records.ts';
import type { Report } from '../core/reports.ts';
import type { GitState } from '../core/resume-packet.ts';
import type { Lack } from '../core/sandbox/explain.ts';
import type { Unit } from '../core/state.ts';
import type { Reading } from '../core/view/types.ts';
import type { Env } from '../core/words.ts';
import type { Brief } from '../protocol/attempt-folder.ts';
import type { Visiting } from './visiting.ts';

/** `marker` names its pane, and marks its processes. */
export type AttemptRef = { run: string; key: string; marker: string };

/** The config in force, the environment of whoever asked for the work, whose it is, BASE, and what calls it off. */
export type Setting = {
  config: Config;
  env: Env;
  unit: string | null;
  baseSha: string;
  signal: AbortSignal;
  /** Hears of each line of setup or checks as it begins. Its log grows by whole lines while it runs. */
  onLine?: (line: Pick<Ran, 'command' | 'log'>) => void;
};

export type WorktreeRef = { home: string; unit: string; branch: string };

/** A unit's own worktree, with its branch made at `sha` if need be; or with none, a throwaway checkout of `sha`. */
export type CheckoutSpec = { key: string; sha: string; worktree: (WorktreeRef & { first: boolean }) | null };

export type Made = { path: string; isNew: boolean; warnings: string[] };

export type Adopted = { found: { pane: PaneRef | undefined; fenced: boolean }[]; strays: PaneRef[] };

export type Watched = AttemptRef & { agent: string; since: number; config: Config | null };

export type Closing = AttemptRef & { pane?: PaneRef | null; worktree?: WorktreeRef | null };

export type LaunchSpec = AttemptRef & {
  agent: string;
  brief: Omit<Brief, 'journal' | 'copied'>;
  prompt: string;
  answers: Unit['answers'];
  /** The conversation to go on with. */
  resume: string | null;
  /** What that conversation is told in place of the prompt, if it is found. With nothing, it only opens. */
  message: string;
  /** Before the agent's own. */
  model?: string;
  /** The login that the unit has used with this agent before. */
  account?: Account;
  autopilot: boolean;
};

/** `name` is unique among the checks that run at once. `own` are a mission's commands. */
export type CheckSpec = { run: string; name: string; sha: string; own: string[] };

/** What is heard of an observed attempt. A report is kept, and given again, until `report` returns. */
export type Listener = {
  quietMinutes(): number | null;
  /** False once it is being closed. */
  isLive(): boolean;
  report(report: Exclude<Report, { kind: 'heartbeat' }>, id?: string): void;
  badReport(why: string): void;
  /** Its model was given this message. */
  heard(text: string): void;
  stall(stall: Stall | null): void;
  autopilot(): boolean;
  saw(news: { type: 'worked' | 'unasked' | 'spoken-to' } | { type: 'attended'; on: boolean }): void;
  ended(input: Extract<AttemptInput, { type: 'exited' | 'vanished' }>): void;
  /** Its reading is another. */
  changed(): void;
};

export type Observed = {
  reading(): Reading;
  /** Takes in the reports that wait. */
  drain(): void;
  /** Where reports have a way to travel: settles once all that wait have been heard. */
  caughtUp?(): Promise<void>;
  measure(): void;
  /** Time alone can change a reading. */
  tick(): void;
  /** Types a message and submits it. Throws unless it is seen to arrive. */
  send(text: string, beforeTyping?: () => unknown): Promise<void>;
  nudge(text: string): Promise<void>;
  /** Returns the label of the option that it picked. */
  pick(fingerprint: string, option: number): Promise<string>;
  /** With `isClosed`, nothing of it will be read again. */
  stop(isClosed?: boolean): void;
};

/**
 * All that happens on an attempt's machine. It knows nothing of the journal: it is told what to do in plain
 * data, and says what came of it. Whatever fails for want of disk space throws `NoRoom`.
 */
export type Workplace = Visiting & {
  /** Throws if the agent or a `copy` file is missing, before anything is made. */
  requireReady(agent: string, setting: Setting): Promise<void>;
  /** Says what this machine lacks for the sandbox that the config asks for, if anything. */
  prepareSandbox(setting: Pick<Setting, 'config' | 'env'>): Promise<Lack | undefined>;
  checkout(spec: CheckoutSpec, setting: Setting): Promise<Made>;
  setUp(spec: AttemptRef & { cwd: string }, setting: Setting): Promise<Ran[]>;
  gitState(path: string, since: string | null, aside?: string[]): Promise<GitState>;
  launch(
    spec: LaunchSpec,
    setting: Setting,
  ): Promise<{ pane: PaneRef; conversation: string | null; account?: Account }>;
  /** For a new supervisor: what is left of each attempt, and the panes that are none of theirs. */
  adopt(attempts: AttemptRef[]): Promise<Adopted>;
  observe(attempt: Watched, listener: Listener): Observed;
  /** Hands an `ask` that waits the unit's answers. */
  tell(attempt: AttemptRef, answers: Unit['answers']): Promise<void>;
  /** `undefined` once the pane is gone. */
  screen(attempt: AttemptRef, colour: boolean): Promise<string | undefined>;
  /** Returns the function that stops it. */
  streamScreens(attempts: AttemptRef[], onFrame: (key: string, text: string) => void): () => void;
  /** Returns the pids that survive, and those that may be its own. Throws if it cannot tell. */
  close(attempt: Closing): Promise<{ survivors: number[]; doubtful?: number[] }>;
  /** Removes a closed attempt's throwaway checkout. */
  discard(attempt: AttemptRef): Promise<void>;
  /** Setup and checks in a fresh checkout, which is gone afterwards. */
  check(spec: CheckSpec, setting: Setting): Promise<Checked>;
  /** Moves a worktree on to a later commit, if nothing is lost by it. Returns whether it is there. */
  fastForward(worktree: WorktreeRef, sha: string): Promise<boolean>;
  /** Whether every move of its branch from one commit to the other was made in that worktree. */
  wasMovedIn(worktree: WorktreeRef, from: string, to: string): Promise<boolean>;
  /** Removes a worktree if all that it holds is in the commits that are `safe`. */
  retire(worktree: WorktreeRef & { safe: string[]; copy: string[] }): Promise<Kept | null>;
  /** What was kept of a retired worktree, and where. */
  setAside(worktree: WorktreeRef): Promise<string | null>;
  /** Clears away the checks and checkouts that an earlier supervisor left, but for those of these attempts. */
  sweep(live: string[]): Promise<void>;
  /** Drops setup's kept outputs and the spare checkouts. Returns whether there were any. */
  emptyCache(): Promise<boolean>;
  /** Those of every run. */
  worktrees(): WorktreeRef[];
  /** Each worktree, and each folder that was kept of one or could not be deleted. */
  diskTaken(): Promise<{ path: string; bytes: number }[]>;
  /** Takes all of those to another place, where the next workplace finds them. */
  moveCheckouts(place: string): Promise<void>;
  /** The folder whose disk is full, or so nearly full that it explains a failure that `said` this. */
  fullDisk(said?: string): Promise<string | null>;
};
