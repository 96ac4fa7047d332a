import { isHandedOver, isOutOfReach } from '../delivery/state.ts';
import { headOf, unitsIn } from '../lookup.ts';
import { hasIncident } from '../rules/incidents.ts';
import type { Run, Unit } from '../state.ts';

/** A place in the merge queue: a unit's reviewed head, or (`null`) the default branch for `sync`. */
export type Entry = { unit: string | null; sha: string; seq: number };

/** The merge of an entry onto BASE as it stands, under the checks with that pin. */
export type Trial = Entry & { onto: string; checks: string | null };

type Slot =
  (Entry & { kind: 'merge' }) | (Entry & { kind: 'promote' }) | (Entry & { kind: 'verify'; unit: string });

/** The head of the merge queue: one at a time, in order of arrival, however it is delivered. */
export function nextMerge(run: Run): Entry | null {
  if (whyMergesWait(run)) return null;
  const unit = unitsIn(run, 'merging').find((each) => !isHandedOver(each) && !each.awaitsBase);
  if (run.sync && (!unit || run.sync.seq < unit.seq)) return { unit: null, ...run.sync };
  return unit ? entryOf(unit) : null;
}

/** A trial counts only for that entry at the head of the queue, on that BASE and under those checks. */
export const isCurrent = (run: Run, { seq, onto, checks }: Trial): boolean =>
  onto === run.baseSha && checks === run.policy.checks && seq === nextMerge(run)?.seq;

/** The merge that may go into BASE now. */
export const passedMerge = (run: Run): Run['passed'] =>
  run.passed && isCurrent(run, run.passed) ? run.passed : null;

/**
 * What runs under `parallelChecks`, in order of arrival. A merge that has passed keeps its slot while it
 * lands, or the next would take it from a verification that has just begun.
 */
export function checkSlots(run: Run): Slot[] {
  const ready = unitsIn(run, (unit) => unit.state === 'verifying' && !unit.awaitsBase);
  const slots: Slot[] = ready.map((unit) => ({ kind: 'verify', ...entryOf(unit) }));
  if (run.promotion) slots.push({ kind: 'promote', unit: null, ...run.promotion });
  const merge = nextMerge(run);
  if (merge && !(isOutOfReach(run) && passedMerge(run))) slots.push({ kind: 'merge', ...merge });
  return slots.sort((a, b) => a.seq - b.seq).slice(0, run.policy.limits.parallelChecks ?? undefined);
}

/** Whether a merging unit waits for others, which have their own limits. */
export function waitsInLine(run: Run, unit: Unit): boolean {
  if (unit.state !== 'merging' || isHandedOver(unit) || passedMerge(run)?.seq === unit.seq) return false;
  return !checkSlots(run).some(({ seq }) => seq === unit.seq);
}

export function whyMergesWait(run: Run): string | null {
  if (hasIncident(run, 'base-moved'))
    return 'BASE moved outside the merge queue; to accept that: panefleet ack';
  return (
    run.baseCheckedOut &&
    `BASE is checked out in ${run.baseCheckedOut}; switch that checkout to another branch`
  );
}

const entryOf = (unit: Unit) => ({ unit: unit.id, sha: headOf(unit), seq: unit.seq });
