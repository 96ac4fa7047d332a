import { allCheckSlots } from '../hosts/checks.ts';
import { on } from '../hosts/names.ts';
import { unitsIn } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import { counted } from '../text.ts';
import { isPinned } from '../unit/states.ts';
import { batchSize } from './batches.ts';
import { laneOf, queueEffects } from './effects.ts';
import { hasSlot, holdersOf } from './line.ts';
import { waitingEntries, whyMergesWait } from './order.ts';
import { someFiles } from './races.ts';
import { type Batch, batchOf } from './state.ts';
import type { Clash, QueueItem, QueueView, RunningLine } from './view-types.ts';

type Listed = Omit<QueueItem, 'running'>;

const FOR_SLOT = 'waits for a slot (limits.parallelChecks)';

/** `running` gives the line that the effect in a lane is at. */
export function queueView(run: Run, running?: (lane: string) => RunningLine | undefined): QueueView {
  const items = [
    ...run.queue.batches.map((batch) => batchItem(run, batch)),
    ...checkItems(run),
    ...waitingItems(run),
  ];
  return {
    slots: allCheckSlots(run),
    batchSize: batchSize(run),
    held: whyMergesWait(run),
    items: items.map((item) => ({
      ...item,
      running: (item.state === 'checking' && running?.(item.key)) || null,
    })),
  };
}

function batchItem(run: Run, batch: Batch): Listed {
  const units = batch.entries.flatMap(({ unit }) => unit ?? []);
  const isFirst = batch === run.queue.batches[0];
  const state = isFirst && run.landing ? 'landing' : batch.state === 'making' ? 'checking' : batch.state;
  const notes = {
    waiting: run.policy.hosts ? FOR_SLOT : `half of a red batch; ${FOR_SLOT}`,
    checking: isFirst ? null : 'checked ahead, on the batch before it',
    passed: isFirst ? null : 'lands after the batch before it',
    red: isFirst ? `to be checked alone; ${FOR_SLOT}` : 'the cause may lie in the batch before it',
    landing: null,
  };
  return {
    key: laneOf(batch),
    kind: units.length > 0 ? 'merge' : 'sync',
    units,
    state,
    note: notes[state],
    ...on(state === 'checking' ? batch.host : undefined),
  };
}

const checkItems = (run: Run): Listed[] =>
  queueEffects(run).flatMap((effect): Listed | [] => {
    const item = { key: effect.lane, units: [], state: 'checking' as const, note: null, ...on(effect.host) };
    if (effect.type === 'verify') return { ...item, kind: 'verify', units: [effect.unit] };
    if (effect.type === 'promote') return { ...item, kind: 'promote' };
    if (effect.type !== 'check-base') return [];
    return {
      ...item,
      kind: 'base',
      note: effect.tries > 0 ? 'BASE is red, and is tried again after a pause' : null,
    };
  });

function waitingItems(run: Run): Listed[] {
  const item = (kind: Listed['kind'], unit: string | null, note: string): Listed => ({
    key: unit ? `${kind} ${unit}` : kind,
    kind,
    units: unit ? [unit] : [],
    state: 'waiting',
    note,
  });
  const heads = unitsIn(run, (unit) => unit.state === 'verifying' && !hasSlot(run, unit));
  const isPromoting = run.promotion && !run.queue.slots.some(({ unit }) => unit === null);
  return [
    ...(isPromoting ? [item('promote', null, FOR_SLOT)] : []),
    ...waitingEntries(run).map(({ unit }) =>
      item(unit ? 'merge' : 'sync', unit, whyMergesWait(run) ?? 'waits for the next batch'),
    ),
    ...unitsIn(run, (unit) => unit.state === 'merging' && unit.awaitsBase).map(({ id }) =>
      item('merge', id, FOR_BASE),
    ),
    ...heads.map((unit) =>
      item('verify', unit.id, unit.awaitsBase ? FOR_BASE : (wayNote(run, unit) ?? FOR_SLOT)),
    ),
  ];
}

const FOR_BASE = 'waits for BASE to pass the checks';

/** With BASE, and with the units ahead of it and behind it. */
export function clashesOf(run: Run, unit: Unit): Clash[] {
  const place = run.queue.line.get(unit.id);
  if (!place) return [];
  const own = place.clashes?.sha === unit.head?.sha ? place.clashes : null;
  const withBase = own?.base.length ? own.base : !isPinned(unit) && unit.owesMerge ? place.race?.files : [];
  const base = withBase?.length ? [{ unit: null, files: withBase }] : [];
  return [...base, ...(own?.units ?? []), ...place.behind];
}

/** What the queue has to say of a unit, for its line in the list. */
export function queueNote(run: Run, unit: Unit): string | null {
  if (unit.state !== 'merging') return wayNote(run, unit);
  const size = batchOf(run.queue, unit.id)?.entries.length ?? 0;
  return whyMergesWait(run) ?? (size > 1 ? `in a batch of ${counted(size, 'unit')}` : null);
}

function wayNote(run: Run, unit: Unit): string | null {
  const holders = holdersOf(run, unit).map(({ id }) => id);
  if (holders.length === 0) return null;
  const clashes = clashesOf(run, unit).filter((clash) => clash.unit !== null && holders.includes(clash.unit));
  return `gives way to ${someFiles(holders)}, over ${someFiles([...new Set(clashes.flatMap(({ files }) => files))])}`;
}
