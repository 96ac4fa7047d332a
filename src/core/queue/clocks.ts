import { isHandedOver } from '../delivery/state.ts';
import type { Event } from '../events.ts';
import { wakingTime } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import { awaits, hasEnded } from '../unit/states.ts';
import { awaitsApproval } from '../unit/verdicts.ts';
import { hasSlot, holdersOf } from './line.ts';
import { baseIsSound } from './passes.ts';
import { batchOf, type Clocks, slotsHeld } from './state.ts';
import type { Stage } from './view-types.ts';

/** Books the time of the units that an event bears on. Each is in one stage at a time. */
export function keepClocks(run: Run, event: Event, at: number): void {
  const { hours } = run.queue;
  const now = wakingTime(run, at);
  for (const id of touchedBy(run, event)) {
    const unit = run.units.get(id);
    const stage = unit && stageOf(run, unit);
    const open = hours.open.get(id);
    if (open?.stage === stage) continue;
    if (open) book(run, hours.spent, id, open, now);
    if (stage) hours.open.set(id, { stage, since: now });
    else hours.open.delete(id);
  }
  if (!event.type.startsWith('queue/')) return;
  hours.slotMs = slotTime(hours, now);
  hours.slotsHeld = { count: slotsHeld(run.queue), since: now };
}

export const slotTime = ({ slotMs, slotsHeld: { count, since } }: Clocks, now: number): number =>
  slotMs + count * Math.max(0, now - since);

/** Of the wait for a builder, the part before the last of its dependencies had ended was a wait for those. */
export function book(
  run: Run,
  spent: Clocks['spent'],
  id: string,
  { stage, since }: { stage: Stage; since: number },
  now: number,
): void {
  const after = stage === 'builder-slot' ? (run.units.get(id)?.after ?? []) : [];
  const ends = after.flatMap((other) => run.units.get(other) ?? []);
  const ready = Math.min(
    now,
    Math.max(since, ...ends.map((unit) => (hasEnded(unit) ? wakingTime(run, unit.since) : now))),
  );
  if (ready > since) spent.dependency = (spent.dependency ?? 0) + ready - since;
  spent[stage] = (spent[stage] ?? 0) + now - ready;
}

function touchedBy(run: Run, event: Event): Iterable<string> {
  if (event.type === 'reserved') return [event.start.unit];
  if (event.type === 'autopilot-set' || event.type === 'base-passed') return run.units.keys();
  if (event.type === 'queue/batch-formed') return event.entries.flatMap(({ unit }) => unit ?? []);
  return 'unit' in event && event.unit !== null ? [event.unit] : [];
}

/** A unit that has ended, or that nobody has asked for, takes no time. */
function stageOf(run: Run, unit: Unit): Stage | undefined {
  const { state } = unit;
  if (hasEnded(unit) || awaits(unit, 'planner')) return undefined;
  if (unit.awaitsBase) return 'red-base';
  if (holdersOf(run, unit).length > 0) return 'clash';
  if (state === 'building') return 'building';
  if (state === 'verifying') return hasSlot(run, unit) ? 'verifying' : 'check-slot';
  if (awaits(unit, 'remote') || isHandedOver(unit)) return 'remote';
  if (state === 'merging') return batchOf(run.queue, unit.id) ? 'merging' : 'check-slot';
  if (awaits(unit, 'decision') || awaitsApproval(unit)) return 'person';
  if (!awaits(unit, 'builder'))
    return unit.attempts.some(({ closedAt }) => closedAt === null) ? 'reviewing' : 'reviewer-slot';
  if (state === 'held') return 'builder-slot';
  if (run.autopilot && unit.rest !== 'closed') return baseIsSound(run) ? 'builder-slot' : 'red-base';
  return state === 'queued' || unit.rest ? undefined : 'person';
}
