import { type Handlers, handle } from '../handlers.ts';
import { on } from '../hosts/names.ts';
import type { Run } from '../state.ts';
import type { QueueEvent } from './events.ts';
import { type Batch, type Place, type Queue, tipOf } from './state.ts';

export const evolveQueue = (run: Run, event: QueueEvent): void => void handle(CHANGES, event, run.queue, run);

const CHANGES: Handlers<QueueEvent, [queue: Queue, run: Run], unknown> = {
  'queue/joined': ({ unit }, { line }) =>
    line.set(unit, { clashes: null, behind: [], outdated: false, race: null }),
  'queue/left'({ unit }, queue) {
    const { clashes, behind } = placeOf(queue, unit);
    for (const other of [...(clashes?.units ?? []), ...behind]) {
      const place = placeOf(queue, other.unit);
      place.outdated = true;
      place.behind = without(place.behind, unit);
      place.clashes &&= { ...place.clashes, units: without(place.clashes.units, unit) };
    }
    queue.line.delete(unit);
  },
  'queue/clashes-found'({ unit, clashes }, queue) {
    const place = placeOf(queue, unit);
    for (const other of place.clashes?.units.map((clash) => placeOf(queue, clash.unit)) ?? [])
      other.behind = without(other.behind, unit);
    for (const clash of clashes.units) placeOf(queue, clash.unit).behind.push({ ...clash, unit });
    Object.assign(place, { clashes, outdated: false });
  },
  'queue/race-lost': ({ unit, race }, queue) => Object.assign(placeOf(queue, unit), { race }),
  'queue/slot-taken': ({ unit, seq, host }, { slots }) => slots.push({ unit, seq, ...on(host) }),
  'queue/slot-freed'({ seq }, queue) {
    queue.slots = queue.slots.filter((slot) => slot.seq !== seq);
  },
  'queue/batch-formed': ({ entries, onto, host }, { batches }, { seq: id, policy: { checks } }) =>
    batches.push({
      id,
      entries,
      onto,
      host,
      checks,
      commits: [],
      state: 'making',
      alone: false,
      closed: false,
    }),
  'queue/batch-made'({ batch: id, commits }, queue) {
    const batch = find(queue, id);
    batch.entries = batch.entries.filter((_, place) => commits[place] !== null);
    batch.commits = commits.filter((commit) => commit !== null);
    if (batch.entries.length > 0) begin(queue, batch);
    else queue.batches.pop();
    const last = queue.batches.at(-1);
    if (last && commits.includes(null)) last.closed = true;
  },
  'queue/batch-began': ({ batch, host }, queue) => begin(queue, Object.assign(find(queue, batch), { host })),
  'queue/batch-cut-off'({ batch }, queue) {
    find(queue, batch).state = 'waiting';
  },
  'queue/batch-tried'({ batch, passed }, queue) {
    find(queue, batch).state = passed ? 'passed' : 'red';
  },
  // The rest ends in the commit that failed, so that is known to be red without another run.
  'queue/batch-split'({ batch: id, count }, queue, { seq }) {
    const rest = find(queue, id);
    const [entries, commits] = [rest.entries.slice(0, count), rest.commits.slice(0, count)];
    const first: Batch = { ...rest, id: seq, entries, commits, state: 'waiting' };
    Object.assign(rest, {
      entries: rest.entries.slice(count),
      commits: rest.commits.slice(count),
      onto: tipOf(first),
    });
    queue.batches.splice(queue.batches.indexOf(rest), 0, first);
  },
  'queue/batch-dropped': ({ batch }, queue) =>
    queue.batches.splice(queue.batches.indexOf(find(queue, batch))),
  'queue/batch-landed': (_, { batches }) => batches.shift(),
  'queue/resized': ({ size }, queue) => Object.assign(queue, { size }),
  'queue/landing-began': ({ landing }, _, run) => Object.assign(run, { landing }),
  'queue/landing-ended': (_, __, run) => Object.assign(run, { landing: null }),
  'queue/tree-passed': ({ pass }, { passes }) => passes.set(pass.key, pass),
  'queue/pass-dropped': ({ key }, { passes }) => passes.delete(key),
};

const placeOf = ({ line }: Queue, unit: string): Place => line.get(unit) ?? missing(`place of ${unit}`);

const without = (clashes: Place['behind'], id: string): Place['behind'] =>
  clashes.filter(({ unit }) => unit !== id);

const find = ({ batches }: Queue, id: number): Batch =>
  batches.find((batch) => batch.id === id) ?? missing(`batch ${id}`);

function begin({ batches }: Queue, batch: Batch): void {
  batch.state = 'checking';
  batch.alone = batch === batches[0] && batch.entries.length === 1;
}

function missing(what: string): never {
  throw new Error(`The queue has no ${what}`);
}
