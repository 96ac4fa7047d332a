import { type GithubEffect, githubEffects } from './github/effects.ts';
import { firstInLine, hasChecks } from './github/merge-line.ts';
import { headOf, unitsIn } from './lookup.ts';
import { baseNeedsChecking } from './rules/autopilot.ts';
import { nextMerge } from './rules/merges.ts';
import type { Landing, Run } from './state.ts';

export type Work =
  | { type: 'launch'; attempt: string }
  | { type: 'close'; attempt: string }
  | { type: 'tell'; attempt: string }
  | { type: 'verify'; unit: string; sha: string; seq: number; checks: string | null }
  | { type: 'check-base'; sha: string; checks: string }
  | { type: 'try-merge'; unit: string | null; sha: string; onto: string; checks: string | null }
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

/** Checks queue in order of arrival under `parallelChecks`. A landing keeps its merge's place. */
function checksDue(run: Run): Effect[] {
  const { checks, limits } = run.policy;
  const queue: { seq: number; effect: Effect | null }[] = unitsIn(run, 'verifying').map((unit) => ({
    seq: unit.seq,
    effect: {
      type: 'verify',
      unit: unit.id,
      sha: headOf(unit),
      seq: unit.seq,
      checks,
      lane: `verify ${unit.id}`,
    },
  }));
  const merge = nextMerge(run);
  if (merge) {
    const { unit, sha, seq } = merge;
    const trial: Effect = { type: 'try-merge', unit, sha, onto: run.baseSha, checks, lane: 'merge' };
    queue.push({ seq, effect: run.landing ? null : trial });
  }
  // The checks on a pull request's merged result run in its own effect, and hold a place here.
  const pull = firstInLine(run);
  if (pull && hasChecks(run, pull) && !run.github.fault) queue.push({ seq: pull.seq, effect: null });
  if (checks && baseNeedsChecking(run)) {
    queue.push({
      seq: run.seq + 1,
      effect: { type: 'check-base', sha: run.baseSha, checks, lane: 'base' },
    });
  }
  return queue
    .sort((a, b) => a.seq - b.seq)
    .slice(0, limits.parallelChecks ?? undefined)
    .flatMap(({ effect }) => effect ?? []);
}
