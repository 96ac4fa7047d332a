import type { Park } from '../state.ts';

export type Numbers = { issues: number[]; pulls: number[] };

/** Both denominators of one repository: what was open when it was first counted, and what is now. */
export type Census = { repository: string; t0: Numbers; now: Numbers };

export type GithubRun = {
  /** The address of the GitHub that the run began with, and stays with. */
  api: string | null;
  /** The repository that pull requests go to, once GitHub has named it. */
  upstream: string | null;
  /** The repository that issues were imported from. */
  tracker: string | null;
  census: Census | null;
  /** The seq of the run's end that the last closing count followed. */
  closedTurn: number;
  /** Why new pull requests are frozen. */
  frozen: string | null;
  /** What keeps GitHub from answering. `stuck` where waiting for it is of no use. */
  fault: { text: string; kind: string; since: number; stuck: boolean } | null;
  /** The issues of earlier runs' finished and dropped units, each as `OWNER/REPO#NUMBER`. */
  finished: string[];
};

/** Someone else's open pull request that claims to close a unit's issue. */
export type Rival = { number: number; sha: string; author: string };

/** A review thread that awaits our reply, known by the latest comment in it that does. */
export type OpenThread = {
  id: number;
  bot: boolean;
  /** Who wrote in it, if neither a bot nor one of the repository's people. */
  stranger: string | null;
};

/** What GitHub last said of a pull request at one head. */
export type Look = {
  sha: string;
  checks: 'pending' | 'passed' | 'failed';
  /** The names of the checks that are not done. */
  pending: string[];
  /** A rule of the base branch, such as required approvals, is not met yet. */
  blocked: boolean;
  threads: OpenThread[];
};

export type Pull = {
  repository: string;
  number: number;
  url: string;
  state: 'open' | 'closed' | 'merged';
  /** Where its branch was last confirmed to stand on the remote. */
  pushed: string;
  look: Look | null;
  /** Set before it joins a merge queue, with how often it had left one until then. */
  queue: { removals: number } | null;
};

/** Words of ours for GitHub. A `draft` waits for a person's yes; one that is `due` is being posted. */
export type Post = {
  key: string;
  kind: 'pull' | 'assist' | 'reply' | 'question';
  state: 'draft' | 'due' | 'posted' | 'discarded';
  repository: string;
  /** The issue or pull request that it goes on; 0 for a pull request that it opens. */
  number: number;
  thread: number | null;
  text: string;
  at: number;
  /** The id that GitHub gave the comment. */
  comment: number | null;
};

export type GithubUnit = {
  issue: number | null;
  issueClosed: boolean;
  /** The park that the closing of its issue took the place of. */
  displaced: Park | null;
  /** The issue's author, while a person has yet to accept their words by dispatching the unit. */
  stranger: string | null;
  rivals: Rival[];
  /** The reason in a person's directive to open a pull request although there is a rival. */
  directive: { why: string } | null;
  /** The review of a rival's head, by the unit's attempts from index `from` on. */
  assist: { number: number; sha: string; from: number; done: boolean } | null;
  /** A person asked for that review, so it does not wait for autopilot. */
  assistAsked: boolean;
  pull: Pull | null;
  /** Heads that others pushed to its branch on the remote. */
  theirs: string[];
  /** When the wait that began at this seq of the unit did, on the waking clock. */
  wait: { seq: number; since: number } | null;
  /** The head that a person asked to have merged. */
  mergeAsked: string | null;
  /** Threads handed to the builders among the unit's attempts from index `from` on, while its head was `sha`. */
  taken: { id: number; thread: number | null; sha: string; from: number }[];
  /** Strangers' threads that a person let through to a builder. */
  accepted: number[];
  posts: Post[];
  /** The key of the post that asks the question which it is parked on. */
  asked: string | null;
  flags: { BOT: boolean; FOLLOWED_UP: boolean };
};

export const newGithubRun = (): GithubRun => ({
  api: null,
  upstream: null,
  tracker: null,
  census: null,
  closedTurn: 0,
  frozen: null,
  fault: null,
  finished: [],
});

export const newGithubUnit = (): GithubUnit => ({
  issue: null,
  issueClosed: false,
  displaced: null,
  stranger: null,
  rivals: [],
  directive: null,
  assist: null,
  assistAsked: false,
  pull: null,
  theirs: [],
  wait: null,
  mergeAsked: null,
  taken: [],
  accepted: [],
  posts: [],
  asked: null,
  flags: { BOT: false, FOLLOWED_UP: false },
});
