import { type GithubEffect, githubEffects } from './delivery/effects.ts';
import { type QueueEffect, queueEffects } from './queue/effects.ts';
import type { Run } from './state.ts';

export type Work =
  | { type: 'launch'; attempt: string }
  | { type: 'close'; attempt: string }
  | { type: 'tell'; attempt: string }
  | { type: 'retire'; unit: string };

/** One effect runs in a lane at a time. One that is no longer due is called off, and its result ignored. */
export type Effect = (Work | QueueEffect | GithubEffect) & { lane: string };

/**
 * What the world still owes the run. It follows from the state alone, so every intent is in the journal
 * before its effect, and a supervisor that starts after a crash has only to ask again.
 */
export function effectsDue(run: Run): Effect[] {
  const due: Effect[] = [];
  for (const { key, end, pane, owedAnswer } of run.live.values()) {
    const type = end ? 'close' : !pane ? 'launch' : owedAnswer ? 'tell' : null;
    if (type) due.push({ type, attempt: key, lane: `pane ${key}` });
  }
  for (const units of [run.units, run.dropped]) {
    for (const { id, worktree } of units.values()) {
      if (worktree === 'retiring') due.push({ type: 'retire', unit: id, lane: `retire ${id}` });
    }
  }
  return [...due, ...queueEffects(run), ...githubEffects(run)];
}
