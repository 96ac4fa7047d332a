import type { ReadPlan } from '../plan.ts';
import type { Memory } from './memory.ts';
import { titlePin } from './recognise.ts';
import type { Imported } from './records.ts';

/** Whether a plan of that name is a file or a folder that is there now. */
export type IsThere = (name: string) => boolean;

/**
 * The earlier plan that this file is under a new name: one whose own file has gone, and most of whose titles it has.
 * A copy beside its original is another plan, as that of a release's checklist is.
 */
export function movedFrom(
  { name, tasks }: ReadPlan,
  { others = [] }: Memory,
  isThere: IsThere,
): { name: string; imported: Imported[] } | undefined {
  if (others.length === 0 || !isThere(name)) return undefined;
  const titles = new Set(tasks.map(({ title }) => titlePin(title)));
  return others
    .map((other) => ({ ...other, shared: other.imported.filter(({ title }) => titles.has(title)).length }))
    .filter(({ name, imported, shared }) => shared * 2 > imported.length && !isThere(name))
    .sort((a, b) => b.shared - a.shared)[0];
}
