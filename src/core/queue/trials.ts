import type { InputOf } from '../inputs.ts';
import { unitOf } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import type { MergeTrial } from '../results.ts';
import { park } from '../rules/parks.ts';
import { awaitBase } from '../rules/red-base.ts';
import { firstLine, sendBackFor } from '../rules/routing.ts';
import type { Step } from '../step.ts';
import { namesOf, shrinkBatches } from './batches.ts';
import { whyMergesWait } from './order.ts';
import { conflictWith, loseRace } from './races.ts';
import type { Batch } from './state.ts';

/** An entry answers only for what it does to BASE itself: those before it in a batch may never land. */
export function batchMade(step: Step, { batch: id, result }: InputOf<'batch-made'>): void {
  const { run } = step;
  const batch = run.queue.batches.find((each) => each.id === id);
  if (batch?.state !== 'making') return;
  if ('checkedOut' in result) return awaitCheckout(step, result.checkedOut);

  const { entries, onto } = batch;
  const commits = result.map((made) => (made.kind === 'merged' ? made.commit : null));
  step.emit({ type: 'queue/batch-made', batch: id, commits });
  for (const [place, { unit }] of onto === run.baseSha ? entries.entries() : []) {
    const made = result[place];
    if (!made || made.kind === 'merged') return;
    if (made.kind === 'inconclusive') notMerged(step, unit, made.why);
    else if (unit === null) notMerged(step, null, conflictWith(run, onto, made.files), made.files);
    else loseRace(step, unitOf(run, unit), made.files);
  }
}

export function mergeTried(step: Step, { batch: id, alone, result, logs }: InputOf<'merge-tried'>): void {
  const { run } = step;
  const batch = run.queue.batches.find((each) => each.id === id);
  if (batch?.state !== 'checking' || batch.alone !== alone) return;
  for (const { unit, sha } of logs.length > 0 ? batch.entries : [])
    if (unit) step.emit({ type: 'unit/checked', unit, sha, logs });

  const unit = batch.entries[0]?.unit ?? null;
  if (result.kind === 'ready') {
    if (result.flake) step.log(unit, `the merged result passed on a retry: ${result.flake}`);
    return step.emit({ type: 'queue/batch-tried', batch: id, passed: true });
  }
  if (alone) return blameEntry(step, unit, result);
  turnRed(step, batch, result.kind === 'failed' ? result.findings.map(firstLine).join('; ') : result.why);
}

/** Nobody is blamed yet. */
export function turnRed(step: Step, batch: Batch, why: string): void {
  step.emit({ type: 'queue/batch-tried', batch: batch.id, passed: false });
  step.log(null, `the batch of ${namesOf(step.run, batch.entries)} is red, so the cause is sought: ${why}`);
}

function blameEntry(step: Step, id: string | null, result: Exclude<MergeTrial, { kind: 'ready' }>): void {
  switch (result.kind) {
    case 'base-red':
      if (id === null) return notMerged(step, null, `BASE is red, and stays so with it: ${result.why}`);
      return awaitBase(step, unitOf(step.run, id), result.why);
    case 'inconclusive':
      return notMerged(step, id, result.why);
    case 'failed':
      if (id === null) return notMerged(step, null, result.findings.map(firstLine).join('; '));
      shrinkBatches(step);
      return sendBackFor(step, unitOf(step.run, id), 'merge', result);
    default:
      return unhandled(result);
  }
}

/** No builder can mend these, so they go to a person. */
export function notMerged(step: Step, id: string | null, why: string, conflicts?: string[]): void {
  if (id !== null)
    return park(step, unitOf(step.run, id), { class: 'needs-human', why: `it could not be merged: ${why}` });
  step.emit({ type: 'sync-ended', result: { kind: 'failed', text: why, ...(conflicts && { conflicts }) } });
  step.log(null, `sync failed, and BASE is as it was: ${why}`);
}

export function awaitCheckout(step: Step, path: string): void {
  step.emit({ type: 'base-checked-out', path });
  step.log(null, `merges wait: ${whyMergesWait(step.run)}`);
}
