import { placeBaseCheck } from '../hosts/checks.ts';
import { on } from '../hosts/names.ts';
import { headOf, unitOf } from '../lookup.ts';
import { baseIsWantedBy } from '../rules/autopilot.ts';
import { basePauseMs } from '../rules/red-base.ts';
import type { Run } from '../state.ts';
import type { Landing } from './events.ts';
import { needsTrying } from './line.ts';
import type { Batch } from './state.ts';

/** The check of a batch whose merges are made. */
export type Trial = Pick<Batch, 'entries' | 'onto' | 'commits' | 'checks' | 'alone'> & { batch: number };

/** `host` is where its checks run; absent on this machine. */
export type QueueEffect = { host?: string } & (
  | { type: 'try-clashes'; unit: string; sha: string; onto: string }
  | { type: 'verify'; unit: string; sha: string; seq: number; checks: string | null }
  | { type: 'check-base'; sha: string; checks: string; tries: number; pauseMs: number; for: string }
  | (Pick<Trial, 'batch' | 'entries' | 'onto'> & { type: 'make-batch' })
  | (Trial & { type: 'try-merge' })
  | { type: 'promote'; sha: string; seq: number; checks: string | null }
  | { type: 'land'; landing: Landing }
  | { type: 'await-base' }
);

type Due = QueueEffect & { lane: string };

export function queueEffects(run: Run): Due[] {
  const due = [...clashesDue(run), ...slotsDue(run), ...run.queue.batches.flatMap(batchDue), ...baseDue(run)];
  if (run.landing) due.push({ type: 'land', landing: run.landing, lane: 'land' });
  else if (run.baseCheckedOut) due.push({ type: 'await-base', lane: 'land' });
  return due;
}

/** A check's checkout is named after its lane, so no two share one. */
export const laneOf = ({ entries }: Pick<Batch, 'entries'>): string => {
  const unit = entries.at(-1)?.unit;
  return unit ? `merge ${unit}` : 'sync';
};

function clashesDue(run: Run): Due[] {
  for (const id of run.queue.line.keys()) {
    const unit = unitOf(run, id);
    if (needsTrying(run, unit))
      return [{ type: 'try-clashes', unit: id, sha: headOf(unit), onto: run.baseSha, lane: 'clashes' }];
  }
  return [];
}

function slotsDue(run: Run): Due[] {
  const { checks } = run.policy;
  return run.queue.slots.flatMap(({ unit, seq, host }): Due | [] => {
    if (unit !== null)
      return {
        type: 'verify',
        unit,
        sha: headOf(unitOf(run, unit)),
        seq,
        checks,
        ...on(host),
        lane: `verify ${unit}`,
      };
    return run.promotion
      ? { type: 'promote', sha: run.promotion.sha, seq, checks, ...on(host), lane: 'promote' }
      : [];
  });
}

function batchDue({ id: batch, state, entries, onto, commits, checks, alone, host }: Batch): Due[] {
  if (state === 'making') return [{ type: 'make-batch', batch, entries, onto, lane: 'batch' }];
  if (state !== 'checking') return [];
  return [
    {
      type: 'try-merge',
      batch,
      entries,
      onto,
      commits,
      checks,
      alone,
      ...on(host),
      lane: laneOf({ entries }),
    },
  ];
}

/** The check of BASE takes a slot only when nothing else wants it. */
function baseDue(run: Run): Due[] {
  const { checks } = run.policy;
  const wanted = baseIsWantedBy(run);
  const host = wanted && placeBaseCheck(run);
  if (!checks || !wanted || !host) return [];
  const again = { tries: run.baseRed?.tries ?? 0, pauseMs: basePauseMs(run) };
  return [
    { type: 'check-base', sha: run.baseSha, checks, ...again, for: wanted.id, ...on(host), lane: 'base' },
  ];
}
