import { modeOf } from '../delivery/modes.ts';
import { freeCheckSlots } from '../hosts/checks.ts';
import type { Run } from '../state.ts';
import type { Step } from '../step.ts';
import type { Entry } from './events.ts';
import { standsOn, waitingEntries, whyMergesWait } from './order.ts';
import { type Batch, tipOf } from './state.ts';

const LARGEST_BATCH = 32;

/** Drops the batches that no longer count, and halves a red one once nothing before it can be the cause. */
export function keepBatches(step: Step): void {
  const { run } = step;
  // The first batch is past changing while it lands.
  const stale = run.queue.batches.find((batch, place, all) => {
    const before = all[place - 1];
    if (!before) return !run.landing && !standsOn(run, batch, run.baseSha);
    return before.state === 'red' || !standsOn(run, batch, tipOf(before));
  });
  if (stale) step.emit({ type: 'queue/batch-dropped', batch: stale.id });

  const [first] = run.queue.batches;
  if (first?.state !== 'red') return;
  // Each free slot can try one more part at the same time.
  const slots = freeCheckSlots(run);
  const free = Number.isFinite(slots) ? slots : 1;
  for (let parts = Math.min(first.entries.length, Math.max(free, 1) + 1); parts > 1; parts--)
    step.emit({ type: 'queue/batch-split', batch: first.id, count: Math.ceil(first.entries.length / parts) });
}

/** The batch that is made already and needs a run: a half, or the one entry that is left of a red one. */
export function batchToResume({ queue }: Run): Batch | undefined {
  const [first] = queue.batches;
  return first?.state === 'red' ? first : queue.batches.find(({ state }) => state === 'waiting');
}

/** The entries that would be merged together now, behind the batches that there are. */
export function nextBatch(run: Run): Entry[] {
  const { batches } = run.queue;
  const isOpen = ({ state, closed }: Batch) => !closed && (state === 'checking' || state === 'passed');
  const mayCheckAhead = modeOf(run).ownsBase && !run.baseRed;
  if (run.landing && batches.length === 0) return [];
  if (whyMergesWait(run) || !batches.every((batch) => mayCheckAhead && isOpen(batch))) return [];
  const entries = waitingEntries(run).slice(0, batchSize(run));
  // A sync is a batch of its own, since it is no builder's to mend.
  const sync = entries.findIndex(({ unit }) => unit === null);
  return sync < 0 ? entries : entries.slice(0, Math.max(sync, 1));
}

/** GitHub merges one pull request at a time. On a red BASE a failure says nothing of who is in the batch. */
export const batchSize = (run: Run): number => (modeOf(run).ownsBase && !run.baseRed ? run.queue.size : 1);

export const growBatches = (step: Step): void =>
  resize(step, Math.min(step.run.queue.size + 1, LARGEST_BATCH));

export const shrinkBatches = (step: Step): void => resize(step, Math.ceil(step.run.queue.size / 2));

function resize(step: Step, size: number): void {
  if (size !== step.run.queue.size) step.emit({ type: 'queue/resized', size });
}

/** For the ledger. */
export const namesOf = (run: Run, entries: Pick<Entry, 'unit'>[]): string =>
  entries.map(({ unit }) => unit ?? run.sync?.branch).join(', ');
