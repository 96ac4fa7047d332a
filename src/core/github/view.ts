export type GithubRunView = {
  /** Why new pull requests are frozen. */
  frozen: string | null;
};

export type GithubUnitView = {
  issue: number | null;
  pull: { number: number; url: string; checks: 'pending' | 'passed' | 'failed' } | null;
};
