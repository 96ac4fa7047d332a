import { type GithubEffect, githubEffects } from './delivery/effects.ts';
import { type HostEffect, hostEffects } from './hosts/effects.ts';
import { isUnreachable, isUp } from './hosts/lookup.ts';
import { on } from './hosts/names.ts';
import { type QueueEffect, queueEffects } from './queue/effects.ts';
import type { Run } from './state.ts';

/** `host` is where it is done; absent on this machine. None is due while that cannot be reached. */
export type Work = { host?: string } & (
  | { type: 'launch'; attempt: string }
  | { type: 'close'; attempt: string }
  | { type: 'tell'; attempt: string }
  | { type: 'retire'; unit: string }
);

/** One effect runs in a lane at a time. One that is no longer due is called off, and its result ignored. */
export type Effect = (Work | QueueEffect | HostEffect | GithubEffect) & { lane: string };

/**
 * What the world still owes the run. It follows from the state alone, so every intent is in the journal
 * before its effect, and a supervisor that starts after a crash has only to ask again.
 */
export function effectsDue(run: Run): Effect[] {
  const due: Effect[] = [];
  for (const attempt of run.live.values()) {
    const { key, end, pane, owedAnswer, host } = attempt;
    const type = end ? 'close' : !pane ? 'launch' : owedAnswer ? 'tell' : null;
    if (type && !isUnreachable(run, attempt))
      due.push({ type, attempt: key, ...on(host), lane: `pane ${key}` });
  }
  for (const units of [run.units, run.dropped]) {
    for (const { id, worktree, host } of units.values()) {
      if (worktree === 'retiring' && isUp(run, host))
        due.push({ type: 'retire', unit: id, ...on(host), lane: `retire ${id}` });
    }
  }
  return [...due, ...queueEffects(run), ...hostEffects(run), ...githubEffects(run)];
}
