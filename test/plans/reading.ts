import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { placePlan } from '../../src/core/plans/place.ts';
import { readPlan } from '../../src/plans/read.ts';
import { checkoutAt, scratch } from '../support/repo.ts';

export const NOTHING = { imported: [], units: [], unfinished: [], dropped: [] };

/** Writes the files and reads the first of them, or `file`, as a first import would. */
export function reading(files, { file = Object.keys(files)[0], tag = undefined } = {}) {
  const { dir, write } = checkoutAt(scratch());
  const texts = Object.entries(files).map(([name, text]) => [
    name,
    typeof text === 'string' ? text : JSON.stringify(text, null, 2),
  ]);
  write(Object.fromEntries(texts));
  const path = join(dir, file);
  const text = statSync(path).isFile() ? readFileSync(path, 'utf8') : null;
  const read = readPlan({ path, text, checkout: dir, tag });
  const placed = placePlan(read.plan, NOTHING);
  const task = (id) => placed.fresh.find((each) => each.id === id);
  return {
    ...read,
    ...placed,
    task,
    graph: placed.fresh.map(({ id, after }) => [id, ...after].join(' < ')),
    prompt: (id) => `${task(id).title}\n${task(id).description}\n${read.plan.background}`,
  };
}
