import type { ReadPlan, ReadTask } from '../plan.ts';
import { Problem } from '../problem.ts';
import type { Memory } from './memory.ts';
import { type IsThere, movedFrom } from './moved.ts';
import { unitNamer } from './naming.ts';
import { indexed, orderPlan } from './order.ts';
import { recognise, titlePin } from './recognise.ts';
import type { Delay, Imported } from './records.ts';

/** What an import does with each task. The lists of ids are of tasks that are not queued. */
export type Placed = {
  /** In order, with the ids of units in `id` and `after`. */
  fresh: (ReadTask & { after: string[]; source: string })[];
  finished: string[];
  known: string[];
  later: string[];
  /** Units that go on as they are, though their task has another title now, or is finished. */
  retitled: string[];
  overtaken: string[];
  /** Units that were dropped, and that a new task would have waited for. */
  missed: string[];
  /** Units that the plan now has after a new task. Those `ahead` cannot wait for it any more. */
  delayed: Delay[];
  ahead: string[];
  /** The name under which the plan was imported before, if it has another now. */
  moved?: string;
  /** All of the plan that will have been imported. */
  imported: Imported[];
};

/** `isTaken` is asked of a unit's id. */
type World = { isTaken?: (id: string) => boolean; isThere?: IsThere };

/** Sorts a plan's tasks into the new and the rest. Throws where its graph is not sound. */
export function placePlan(plan: ReadPlan, memory: Memory, { isTaken, isThere }: World = {}): Placed {
  const moved = isThere && movedFrom(plan, memory, isThere);
  const { imported } = moved ?? memory;
  const units = new Set(memory.units);
  const dropped = new Set(memory.dropped);
  const unfinished = new Set(memory.unfinished);
  const recognised = recognise({ ...plan, tasks: [...indexed(plan.tasks).values()] }, imported);
  const matched = new Set(recognised.values());
  const gone = imported.filter((task) => !matched.has(task));
  const goneById = new Map(gone.map((task) => [task.id, task]));
  const name = unitNamer([...units, ...dropped], isTaken);

  const placed: Placed = {
    ...{ fresh: [], finished: [], known: [], later: [] },
    ...{ retitled: [], overtaken: [], missed: [], delayed: [], ahead: [], imported: [] },
  };
  const fresh = new Set<string>();
  const unbegun = new Set(memory.unbegun?.map(({ id }) => id));
  const later = new Set<string>();
  /** The units that whatever comes after a task has to wait for. */
  const standIns = new Map<string, string[]>();
  const missing = new Map<string, string>();
  const unitsFor = (id: string): string[] => {
    const unit = goneById.has(id) ? goneById.get(id)?.unit : id;
    return standIns.get(id) ?? (unit && units.has(unit) ? [unit] : []);
  };

  for (const task of orderPlan(plan.tasks, (id) => units.has(id) || goneById.has(id))) {
    const { id, done, parent, after = [] } = task;
    const title = titlePin(task.title);
    const itself = recognised.get(id);
    // A task that was imported whole, and has been split since, covers its parts.
    const earlier = itself ?? (parent === undefined ? undefined : goneById.get(parent));
    const unit = earlier?.unit ?? null;
    if (earlier) placed.imported.push({ id, title, unit });
    if (itself && unit && unfinished.has(unit) && (done || itself.title !== title))
      placed[done ? 'overtaken' : 'retitled'].push(unit);

    if (done) {
      placed.finished.push(id);
      standIns.set(id, []);
      continue;
    }
    const before = [...new Set(after.flatMap(unitsFor))];
    if (earlier) {
      placed.known.push(id);
      const inserted = before.filter((other) => fresh.has(other));
      if (!unit || !units.has(unit)) standIns.set(id, before);
      else if (unbegun.has(unit)) {
        standIns.set(id, [unit]);
        if (inserted.length > 0) placed.delayed.push({ id: unit, after: inserted });
      } else {
        standIns.set(id, [unit, ...inserted]);
        if (inserted.length > 0 && unfinished.has(unit)) placed.ahead.push(unit);
      }
      if (unit && dropped.has(unit)) missing.set(id, unit);
    } else if (task.later || after.some((other) => later.has(other))) {
      later.add(id);
    } else {
      const named = name(id);
      placed.fresh.push({ ...task, source: id, id: named, after: before });
      placed.imported.push({ id, title, unit: named });
      placed.missed.push(...after.flatMap((other) => missing.get(other) ?? []));
      standIns.set(id, [named]);
      fresh.add(named);
    }
  }
  if (placed.delayed.length > 0 && makesCycle(placed, memory))
    placed.ahead.push(...placed.delayed.splice(0).map(({ id }) => id));
  return {
    ...placed,
    moved: moved?.name,
    later: [...later],
    missed: [...new Set(placed.missed)],
    imported: [...placed.imported, ...gone],
  };
}

/** Units keep the order that they have, which the plan may have turned round since. */
function makesCycle({ fresh, delayed }: Placed, { unbegun = [] }: Memory): boolean {
  const waits = new Map(unbegun.map(({ id, after }) => [id, after]));
  for (const { id, after } of delayed) waits.set(id, [...(waits.get(id) ?? []), ...after]);
  try {
    orderPlan([...[...waits].map(([id, after]) => ({ id, after })), ...fresh], () => true);
    return false;
  } catch (error) {
    if (error instanceof Problem) return true;
    throw error;
  }
}
