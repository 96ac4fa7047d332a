import { type GithubEffect, githubEffects } from './delivery/effects.ts';
import { checkSlots, passedMerge, type Trial } from './queue/order.ts';
import type { Landing } from './records.ts';
import { baseIsWantedBy } from './rules/autopilot.ts';
import { basePauseMs } from './rules/red-base.ts';
import type { Run } from './state.ts';

export type Work =
  | { type: 'launch'; attempt: string }
  | { type: 'close'; attempt: string }
  | { type: 'tell'; attempt: string }
  | { type: 'verify'; unit: string; sha: string; seq: number; checks: string | null }
  | { type: 'check-base'; sha: string; checks: string; tries: number; pauseMs: number; for: string }
  | (Trial & { type: 'try-merge' })
  | { type: 'promote'; sha: string; seq: number; checks: string | null }
  | { type: 'land'; landing: Landing }
  | { type: 'await-base' }
  | { type: 'retire'; unit: string };

/** One effect runs in a lane at a time. One that is no longer due is called off, and its result ignored. */
export type Effect = (Work | GithubEffect) & { lane: string };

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
  if (run.landing) due.push({ type: 'land', landing: run.landing, lane: 'merge' });
  else if (run.baseCheckedOut) due.push({ type: 'await-base', lane: 'merge' });

  for (const units of [run.units, run.dropped]) {
    for (const { id, worktree } of units.values()) {
      if (worktree === 'retiring') due.push({ type: 'retire', unit: id, lane: `retire ${id}` });
    }
  }
  return [...due, ...checksDue(run), ...githubEffects(run)];
}

/** The check of BASE takes a slot only when nothing else wants it. */
function checksDue(run: Run): Effect[] {
  const { checks, limits } = run.policy;
  const slots = checkSlots(run);
  const due = slots.flatMap(({ kind, unit, sha, seq }): Effect | [] => {
    if (kind === 'verify') return { type: 'verify', unit, sha, seq, checks, lane: `verify ${unit}` };
    if (kind === 'promote') return { type: 'promote', sha, seq, checks, lane: 'promote' };
    if (run.landing || passedMerge(run)) return [];
    return { type: 'try-merge', unit, sha, seq, onto: run.baseSha, checks, lane: 'merge' };
  });
  const wanted = slots.length < (limits.parallelChecks ?? Infinity) && baseIsWantedBy(run);
  if (!checks || !wanted) return due;
  const again = { tries: run.baseRed?.tries ?? 0, pauseMs: basePauseMs(run) };
  due.push({ type: 'check-base', sha: run.baseSha, checks, ...again, for: wanted.id, lane: 'base' });
  return due;
}
