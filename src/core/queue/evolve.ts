import { type Handlers, handle } from '../handlers.ts';
import type { Run } from '../state.ts';
import type { QueueEvent } from './events.ts';
import { type Batch, type Place, type Queue, tipOf } from './state.ts';

export const evolveQueue = (run: Run, event: QueueEvent): void => void handle(CHANGES, event, run.queue, run);

const CHANGES: Handlers<QueueEvent, [queue: Queue, run: Run], unknown> = {
  'queue/joined': ({ unit }, { line }) => line.set(unit, { clashes: null, outdated: false, race: null }),
  'queue/left'({ unit }, { line }) {
    const ahead = line.get(unit)?.clashes?.units.map((clash) => clash.unit);
    line.delete(unit);
    for (const [id, place] of line) {
      const { clashes } = place;
      const others = clashes?.units.filter((clash) => clash.unit !== unit) ?? [];
      place.outdated ||= others.length < (clashes?.units.length ?? 0) || Boolean(ahead?.includes(id));
      if (clashes) place.clashes = { ...clashes, units: others };
    }
  },
  'queue/clashes-found': ({ unit, clashes, outdated }, queue) =>
    changePlace(queue, unit, { clashes, outdated }),
  'queue/race-lost': ({ unit, race }, queue) => changePlace(queue, unit, { race }),
  'queue/slot-taken': ({ unit, seq }, { slots }) => slots.push({ unit, seq }),
  'queue/slot-freed'({ seq }, queue) {
    queue.slots = queue.slots.filter((slot) => slot.seq !== seq);
  },
  'queue/batch-formed': ({ entries, onto }, { batches }, { seq: id, policy: { checks } }) =>
    batches.push({ id, entries, onto, checks, commits: [], state: 'making', alone: false, closed: false }),
  'queue/batch-made'({ batch: id, commits }, queue) {
    const batch = find(queue, id);
    batch.entries = batch.entries.filter((_, place) => commits[place] !== null);
    batch.commits = commits.filter((commit) => commit !== null);
    if (batch.entries.length > 0) begin(queue, batch);
    else queue.batches.pop();
    const last = queue.batches.at(-1);
    if (last && commits.includes(null)) last.closed = true;
  },
  'queue/batch-began': ({ batch }, queue) => begin(queue, find(queue, batch)),
  'queue/batch-tried'({ batch, passed }, queue) {
    find(queue, batch).state = passed ? 'passed' : 'red';
  },
  // The second half ends in the commit that failed, so that is known to be red without another run.
  'queue/batch-halved'({ batch: id }, queue, { seq }) {
    const rest = find(queue, id);
    const half = Math.ceil(rest.entries.length / 2);
    const [entries, commits] = [rest.entries.slice(0, half), rest.commits.slice(0, half)];
    const first: Batch = { ...rest, id: seq, entries, commits, state: 'waiting' };
    Object.assign(rest, {
      entries: rest.entries.slice(half),
      commits: rest.commits.slice(half),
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
  'queue/tree-failed': ({ key }, { passes }) => passes.delete(key),
};

const changePlace = ({ line }: Queue, unit: string, change: Partial<Place>): Place =>
  Object.assign(line.get(unit) ?? missing(`place of ${unit}`), change);

const find = ({ batches }: Queue, id: number): Batch =>
  batches.find((batch) => batch.id === id) ?? missing(`batch ${id}`);

function begin({ batches }: Queue, batch: Batch): void {
  batch.state = 'checking';
  batch.alone = batch === batches[0] && batch.entries.length === 1;
}

function missing(what: string): never {
  throw new Error(`The queue has no ${what}`);
}
