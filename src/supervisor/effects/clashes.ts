import { headOf, unitOf } from '../../core/lookup.ts';
import type { Clashes } from '../../core/queue/events.ts';
import { unitsAhead } from '../../core/queue/line.ts';
import {
  changedBy,
  conflictsBetween,
  conflictsWithBase,
  lacks,
  type Work,
  workOf,
} from '../../git/clashes.ts';
import type { Job } from '../context.ts';

/** Of the heads in line, by SHA: each is looked at for every head behind it. */
const works = new Map<string, Work>();

/** Merges a head with BASE and with each head before it, in memory. */
export async function tryClashes(
  { paths, store, signal }: Job,
  { unit: id, sha, onto }: { unit: string; sha: string; onto: string },
): Promise<Clashes> {
  const { run } = store;
  const { owesMerge, state } = unitOf(run, id);
  const ahead = unitsAhead(run, id).map((unit) => ({ unit: unit.id, head: headOf(unit) }));
  const inLine = new Set([...run.queue.line.keys()].map((each) => run.units.get(each)?.head?.sha));
  for (const known of works.keys()) if (!inLine.has(known)) works.delete(known);
  async function workAt(head: string): Promise<Work> {
    const work = works.get(head) ?? (await workOf(paths.root, head, onto));
    works.set(head, work);
    return work;
  }

  // A repair that was not made has lost no race. Its verification fails it.
  if (state === 'verifying' && owesMerge && (await lacks(paths.root, sha, owesMerge, onto)))
    return { sha, onto, base: [], units: [] };
  const own = await workAt(sha);
  const base = await conflictsWithBase(paths, own, onto, signal);
  const units: Clashes['units'] = [];
  for (const { unit, head } of ahead) {
    const other = await workAt(head);
    // Nobody knows yet which lines its repair will change, so any change to those files is in the way.
    const mended = changedBy(other, base);
    const files = mended.length > 0 ? mended : await conflictsBetween(paths, [other, own], onto, signal);
    if (files.length > 0) units.push({ unit, files: files.slice(0, MOST_FILES) });
  }
  return { sha, onto, base: base.slice(0, MOST_FILES), units };
}

const MOST_FILES = 20;
