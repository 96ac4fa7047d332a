import { isHandedOver } from '../delivery/state.ts';
import { headOf, unitsIn } from '../lookup.ts';
import { hasIncident } from '../rules/incidents.ts';
import type { Run, Unit } from '../state.ts';
import type { Entry } from './events.ts';
import { type Batch, batchOf } from './state.ts';

/** What waits to be merged and is in no batch, in order of arrival, however it is delivered. */
export function waitingEntries(run: Run): Entry[] {
  const entries: Entry[] = unitsIn(run, isQueued).map(entryOf);
  if (run.sync) entries.push({ unit: null, sha: run.sync.sha, seq: run.sync.seq });
  return entries.filter(({ unit }) => !batchOf(run.queue, unit)).sort((a, b) => a.seq - b.seq);
}

/** A batch counts only on that commit, under the checks in force, and while all its entries still wait. */
export const standsOn = (run: Run, { entries, onto, checks }: Batch, sha: string): boolean =>
  onto === sha &&
  checks === run.policy.checks &&
  !whyMergesWait(run) &&
  entries.every((entry) => stillWaits(run, entry));

/** The batch that may go into BASE now. */
export function passedBatch(run: Run): Batch | undefined {
  const [first] = run.queue.batches;
  return first?.state === 'passed' && standsOn(run, first, run.baseSha) ? first : undefined;
}

/** Whether a merging unit waits for others, which have their own limits. */
export const waitsInLine = (run: Run, unit: Unit): boolean =>
  unit.state === 'merging' && !isHandedOver(unit) && !batchOf(run.queue, unit.id);

/** For whom checks run at this moment; `null` is the run itself. */
export const checkSlots = ({ queue }: Run): { unit: string | null }[] => [
  ...queue.slots,
  ...queue.batches.flatMap(({ state, entries }) => (state === 'checking' ? entries : [])),
];

export function whyMergesWait(run: Run): string | null {
  if (hasIncident(run, 'base-moved'))
    return 'BASE moved outside the merge queue; to accept that: panefleet ack';
  return (
    run.baseCheckedOut &&
    `BASE is checked out in ${run.baseCheckedOut}; switch that checkout to another branch`
  );
}

function stillWaits(run: Run, { unit: id, sha, seq }: Entry): boolean {
  if (id === null) return run.sync?.seq === seq;
  const unit = run.units.get(id);
  return unit?.seq === seq && isQueued(unit) && headOf(unit) === sha;
}

const isQueued = (unit: Unit): boolean => unit.state === 'merging' && !isHandedOver(unit) && !unit.awaitsBase;

const entryOf = (unit: Unit): Entry => ({ unit: unit.id, sha: headOf(unit), seq: unit.seq });
