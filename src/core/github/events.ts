import type { Run } from '../state.ts';

export type GithubEvent = { type: 'github/frozen'; why: string | null };

export function evolveGithub(run: Run, event: GithubEvent, _at: number): void {
  run.github.frozen = event.why;
}
