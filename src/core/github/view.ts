import type { Run, Unit } from '../state.ts';
import type { Attention, Flags } from '../view/types.ts';

export type GithubRunView = {
  /** Why new pull requests are frozen. */
  frozen: string | null;
};

export type GithubUnitView = {
  issue: number | null;
  pull: { number: number; url: string; checks: 'pending' | 'passed' | 'failed' } | null;
};

export const githubRunView = (run: Run): GithubRunView => ({ frozen: run.github.frozen });

export const githubUnitView = (_run: Run, unit: Unit): GithubUnitView => ({
  issue: unit.github.issue,
  pull: null,
});

export const githubFlags = (_run: Run, _unit: Unit): Pick<Flags, 'PR_OPEN' | 'BOT' | 'FOLLOWED_UP'> => ({
  PR_OPEN: null,
  BOT: null,
  FOLLOWED_UP: null,
});

/** What a unit waits for on GitHub, in a line. */
export const githubNote = (_run: Run, _unit: Unit): string | null => null;

export const githubAttention = (_run: Run): Attention[] => [];
