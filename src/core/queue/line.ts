import { autopilotMerges, modeOf } from '../delivery/modes.ts';
import { isInBase } from '../delivery/state.ts';
import { unitOf } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import { awaits, hasEnded, isPinned } from '../unit/states.ts';
import { awaitsApproval } from '../unit/verdicts.ts';

// Finished heads stand in a line. One that clashes with a head before it gives way, so that it is repaired only once.

/** A unit that goes back for a fault of its own loses its place, unless it has been repaired for that place. */
export function belongsInLine(run: Run, unit: Unit | undefined): boolean {
  if (!unit?.head || hasEnded(unit)) return false;
  return isPinned(unit) || Boolean(run.queue.line.get(unit.id)?.race);
}

/** The units ahead of it whose landing it waits for. */
export function holdersOf(run: Run, unit: Unit): Unit[] {
  const clashes = run.queue.line.get(unit.id)?.clashes;
  if (!clashes?.units.length || clashes.sha !== unit.head?.sha) return [];
  if (!run.autopilot || !autopilotMerges(run)) return [];
  // Where a person reviews, all that is finished is verified for them, whichever they take first.
  const mayWait = unit.state === 'verifying' ? run.policy.reviewers.length > 0 : awaits(unit, 'builder');
  if (!mayWait || hasSlot(run, unit)) return [];
  return clashes.units
    .flatMap((clash) => run.units.get(clash.unit) ?? [])
    .filter((other) => goesOn(run, other));
}

const goesOn = (run: Run, unit: Unit): boolean =>
  unit.rest !== 'closed' &&
  !unit.awaitsBase &&
  !awaitsApproval(unit) &&
  (unit.state !== 'reviewed' || modeOf(run).ownsBase) &&
  unit.after.every((id) => isInBase(unitOf(run, id)));

/** Each head is tried once, and again where BASE has moved before a check or a repair is spent on it. */
export function needsTrying(run: Run, unit: Unit): boolean {
  const place = run.queue.line.get(unit.id);
  const isNext = unit.state === 'verifying' || awaitsRepair(run, unit);
  if (!place || !(isNext || isPinned(unit)) || unit.state === 'merging' || hasSlot(run, unit)) return false;
  const { clashes, outdated } = place;
  if (!clashes || clashes.sha !== unit.head?.sha) return true;
  return clashes.onto !== run.baseSha && (isNext || outdated) && holdersOf(run, unit).length === 0;
}

/** Nothing is spent on it until that is over. */
export const givesWay = (run: Run, unit: Unit): boolean =>
  (unit.state === 'verifying' || awaitsRepair(run, unit)) &&
  (needsTrying(run, unit) || holdersOf(run, unit).length > 0);

export const hasSlot = ({ queue }: Run, { seq }: Unit): boolean =>
  queue.slots.some((slot) => slot.seq === seq);

const awaitsRepair = (run: Run, unit: Unit): boolean =>
  unit.state === 'rejected' && unit.owesMerge !== null && Boolean(run.queue.line.get(unit.id)?.race);

export function unitsAhead(run: Run, id: string): Unit[] {
  const ids = [...run.queue.line.keys()];
  return ids.slice(0, Math.max(0, ids.indexOf(id))).flatMap((other) => run.units.get(other) ?? []);
}
