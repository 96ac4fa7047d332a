import type { UnitState } from '../unit/states.ts';
import type { CarriedGithub, Census, GithubFault, TakenThread } from './records.ts';

export type GithubRun = {
  /** The address of the GitHub that the run began with, and stays with. */
  api: string | null;
  /** The repository that pull requests go to, once GitHub has named it. */
  upstream: string | null;
  /** Its template for pull requests. */
  template: string | null;
  /** The repository that issues were imported from. */
  tracker: string | null;
  /** New issues that have all these labels are imported by themselves; `null` where none are. */
  watched: string[] | null;
  census: Census | null;
  /** The `seq` of the run's end that the last closing count followed. */
  closedSeq: number;
  /** Why new pull requests are frozen. */
  frozen: string | null;
  /** What keeps GitHub from answering. */
  fault: GithubFault | null;
  /** The issues of earlier runs' finished and dropped units, each as `OWNER/REPO#NUMBER`. */
  finished: string[];
};

/** What it carries from one run to the next, and what holds in one alone. */
export type GithubUnit = CarriedGithub & {
  /** A person asked for the review of its rival, so that does not wait for autopilot. */
  assistAsked: boolean;
  /** When the wait that began at this `seq` of the unit did, on the waking clock. */
  wait: { seq: number; since: number } | null;
  /** The head that a person asked to have merged. */
  mergeAsked: string | null;
  /** The head that GitHub was last asked to merge, and the merge of it that had passed the checks. */
  sent: { sha: string; commit: string } | null;
  taken: TakenThread[];
};

export const newGithubRun = (): GithubRun => ({
  api: null,
  upstream: null,
  template: null,
  tracker: null,
  watched: null,
  census: null,
  closedSeq: 0,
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
  sent: null,
  taken: [],
  accepted: [],
  posts: [],
  asked: null,
  flags: { BOT: false, FOLLOWED_UP: false },
});

// What the rest of the core asks of GitHub's part of the state.

type OnGithub = { github: GithubUnit };

/** It stands in GitHub's own merge queue, and so no longer in ours. */
export const isHandedOver = ({ github }: OnGithub): boolean => Boolean(github.pull?.queue);

/** It is merged, or was delivered and has been accepted upstream. */
export const isInBase = (unit: OnGithub & { mergeCommit: string | null; state: UnitState }): boolean =>
  unit.mergeCommit !== null || (unit.state === 'delivered' && unit.github.pull?.state === 'merged');

export const rivalUnderReview = ({ github }: OnGithub): number | undefined => github.assist?.number;

/** Autopilot takes no stranger's words unasked, and no issue before this run has counted its rivals. */
export const mayAutostart = (run: { github: GithubRun }, { github }: OnGithub): boolean =>
  github.stranger === null && (github.issue === null || run.github.census !== null);
