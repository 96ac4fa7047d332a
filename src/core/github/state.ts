export type GithubRun = { frozen: string | null };
export type GithubUnit = { issue: number | null };

export const newGithubRun = (): GithubRun => ({ frozen: null });
export const newGithubUnit = (): GithubUnit => ({ issue: null });
