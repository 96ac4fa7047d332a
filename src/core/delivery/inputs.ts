import type { NewTask } from '../results.ts';
import type { Look, OpenThread, Pull, Rival, Worded } from './records.ts';

/** One whole enumeration. A listing that broke off never becomes one. */
export type Count = {
  api: string;
  repository: string;
  issues: number[];
  /** `ours` is a pull request that panefleet opened for this user, in any run. */
  pulls: (Rival & { closes: number[]; ours: boolean })[];
  pages: { issues: number; pulls: number };
  /** Units' issues that GitHub confirmed to be over, since being absent from a listing proves nothing. */
  ended: { issue: number; how: string }[];
  /** Rivals that left the listing because they were merged. */
  merged: number[];
};

export type ImportedIssue = { number: number; task: NewTask; stranger: string | null };

export type SeenThread = OpenThread & {
  /** The comment that began it; `null` for the text of a review, which has no thread to reply in. */
  thread: number | null;
  place: string | null;
  text: string;
};

/** A pull request whose head is the one that we pushed. */
export type Seen = Omit<Look, 'threads'> & {
  base: string;
  /** Why BASE has to be merged into it first. */
  stale: 'conflict' | 'behind' | null;
  failures: { name: string; log: string }[];
  threads: SeenThread[];
};

export type Confirmed = { path: string; line: number; quote: string; says: string };

type AboutUnit = { unit: string } & (
  | {
      type: 'github/published';
      sha: string;
      pull: Pick<Pull, 'repository' | 'number' | 'url' | 'draft' | 'worded'>;
    }
  /** `null` comes before the request, whose reply may be lost. `changed` where GitHub had it the other way. */
  | { type: 'github/draft-set'; draft: boolean | null; changed?: boolean }
  | { type: 'github/reworded'; worded: Worded }
  | { type: 'github/looked'; seen: Seen }
  | { type: 'github/remote-moved'; head: string }
  /** The remote branch has commits that the unit's head lacks, and the other way round. */
  | { type: 'github/diverged'; sha: string; head: string }
  /**
   * `commit` is the merge commit, found on its base branch; `null` where it was closed unmerged.
   * `untried` where its tree is not the one that passed in the merge queue.
   */
  | { type: 'github/ended'; head: string; base: string; commit: string | null; untried?: boolean }
  | { type: 'github/merge-sent'; sha: string; commit: string }
  | { type: 'github/queueing'; removals: number }
  /** `mendable` where it was for failed checks or a conflict. */
  | { type: 'github/dequeued'; reason: string; mendable: boolean }
  /** GitHub's no to a step, which asking again would not change. */
  | { type: 'github/refused'; sha: string; why: string }
  | { type: 'github/posted'; key: string; comment: number; url: string }
  | { type: 'github/not-posted'; key: string; why: string }
  | { type: 'github/rival-fetched'; number: number; sha: string }
  | { type: 'github/confirmed'; sha: string; findings: Confirmed[]; unconfirmed: number }
  | { type: 'github/replied'; key: string; replies: { author: string; text: string }[] }
);

export type GithubInput =
  /** `chosen` are the open issues that have the labels, and `issues` the new ones among them. No writer has spoken for the `unvouched`. */
  | {
      type: 'github/imported';
      count: Count;
      labels: string[];
      chosen: number[];
      unvouched?: number[];
      /** `name` where a person gave their numbers, and `watch` where nobody asked just now. */
      by?: 'name' | 'watch';
      issues: ImportedIssue[];
    }
  /** `closes` is the `seq` of the run's end, where this is the count that follows it. */
  | { type: 'github/counted'; count: Count; closes: number | null }
  | { type: 'github/watch-set'; labels: string[] | null }
  /** A supervisor has taken up the run. */
  | { type: 'github/watching' }
  | { type: 'github/upstream-found'; repository: string; template?: string }
  | { type: 'github/base-seen'; sha: string }
  | { type: 'github/fault'; fault: { text: string; kind: string; stuck: boolean } | null }
  | AboutUnit;

export type UnitInput<Type extends AboutUnit['type'] = AboutUnit['type']> = Extract<
  AboutUnit,
  { type: Type }
>;
