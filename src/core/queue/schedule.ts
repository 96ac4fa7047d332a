import { freeCheckSlots, placeCheck } from '../hosts/checks.ts';
import { on } from '../hosts/names.ts';
import { unitsIn } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { batchSize, batchToResume, nextBatch } from './batches.ts';
import type { Entry, QueueEvent } from './events.ts';
import { givesWay, hasSlot } from './line.ts';
import { tipOf } from './state.ts';
import { chainsBehind } from './urgency.ts';

/** Something that wants a slot. The highest `rank` gets the next, and among equals the first to have come. */
type Want = { rank: number; seq: number; event: Extract<QueueEvent, { type: Taking }>; unit?: Unit };
type Taking = 'queue/slot-taken' | 'queue/batch-formed' | 'queue/batch-began';

const BEFORE_ALL = Number.MAX_SAFE_INTEGER;

/** Gives out each host's slots. A check that has begun keeps its slot, whatever comes after it. */
export function fillSlots(step: Step): void {
  const { run } = step;
  for (const { unit, seq } of run.queue.slots)
    if (!stillRuns(run, unit, seq)) step.emit({ type: 'queue/slot-freed', seq });
  while (freeCheckSlots(run) > 0) {
    const wants = wantsOf(run).sort((a, b) => b.rank - a.rank || a.seq - b.seq);
    const next = wants.find(({ unit }) => placeCheck(run, unit));
    if (!next) return;
    step.emit({ ...next.event, ...on(placeCheck(run, next.unit)) });
  }
}

function stillRuns(run: Run, id: string | null, seq: number): boolean {
  if (id === null) return run.promotion?.seq === seq;
  const unit = run.units.get(id);
  return unit?.seq === seq && isToVerify(unit);
}

const isToVerify = (unit: Unit): boolean => unit.state === 'verifying' && !unit.awaitsBase;

function wantsOf(run: Run): Want[] {
  const { promotion, queue } = run;
  const heads = unitsIn(run, (unit) => isToVerify(unit) && !hasSlot(run, unit) && !givesWay(run, unit));
  const entries = nextBatch(run);
  const chains = heads.length + Math.sign(entries.length) > 1 ? chainsBehind(run) : undefined;
  const chainOf = (unit: string | null) => chains?.get(unit ?? '') ?? 0;
  const wants = heads.map((unit): Want => {
    const { id, seq } = unit;
    return { rank: chainOf(id), seq, unit, event: { type: 'queue/slot-taken', unit: id, seq } };
  });

  const resumed = batchToResume(run);
  if (resumed)
    wants.push({ rank: BEFORE_ALL, seq: 0, event: { type: 'queue/batch-began', batch: resumed.id } });
  if (promotion && !queue.slots.some(({ unit }) => unit === null)) {
    const { seq } = promotion;
    wants.push({ rank: BEFORE_ALL, seq, event: { type: 'queue/slot-taken', unit: null, seq } });
  }
  if (entries[0]) {
    const last = queue.batches.at(-1);
    wants.push({
      rank: cannotWait(run, entries) ? BEFORE_ALL : Math.max(...entries.map(({ unit }) => chainOf(unit))),
      seq: entries[0].seq,
      event: { type: 'queue/batch-formed', entries, onto: last ? tipOf(last) : run.baseSha },
    });
  }
  return wants;
}

/**
 * A batch that waits its turn grows, and so saves runs. It does not wait where a person does, where it costs no run,
 * or where it is full and units that have yet to start would be built without it.
 */
function cannotWait(run: Run, entries: Entry[]): boolean {
  if (!run.autopilot || entries.some(({ unit }) => unit === null)) return true;
  if (entries.length === 1 && entries.every((entry) => hasPassedOnBase(run, entry))) return true;
  return entries.length === batchSize(run) && [...run.units.values()].some(({ state }) => state === 'queued');
}

/** Its merge has the very tree that its verification passed. */
function hasPassedOnBase(run: Run, { unit: id, sha }: Entry): boolean {
  const { line, batches, passes } = run.queue;
  const standsOn = line.get(id ?? '')?.race?.onto ?? run.units.get(id ?? '')?.startSha;
  return (
    batches.length === 0 && standsOn === run.baseSha && [...passes.values()].some((pass) => pass.sha === sha)
  );
}
