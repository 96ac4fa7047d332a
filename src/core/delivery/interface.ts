import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';

/** A pull request's merge, as GitHub records it. */
export type PullMerge = { number: number; head: string; base: string; commit: string };

/** How reviewed work reaches its end. */
export type Delivery = {
  /** A person's `merge`, for a unit that is not merging yet. Throws where it cannot be. */
  askMerge(step: Step, unit: Unit): void;
  /** Does all that needs no further input, and lands what the merge queue has passed. */
  advance(step: Step): void;
  /** Why a reviewed unit waits for a person's `merge`, if it does. */
  mergeNeed(run: Run, unit: Unit): string | null;
  pullMerged(step: Step, unit: Unit, merge: PullMerge): void;
  /** The units whose rival pull request awaits a reviewer. */
  assistsDue(run: Run): Unit[];
};
