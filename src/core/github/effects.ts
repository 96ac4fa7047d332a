import type { Run } from '../state.ts';

export type GithubEffect = { type: 'github/poll' };

export const githubEffects = (_run: Run): (GithubEffect & { lane: string })[] => [];
