import { pin } from '../pin.ts';
import type { ReadPlan, ReadTask } from '../plan.ts';
import type { Imported } from './records.ts';

/** Emphasis, case and spacing do not make another title. */
export const titlePin = (title: string): string =>
  pin(title.toLowerCase().replace(/[\s*_`~]+/g, '')).slice(0, 16);

type Named = Pick<Imported, 'id' | 'title'>;

/** Finds the tasks, by id, that were imported before. Each of those is found at most once. */
export function recognise({ tasks, identity }: ReadPlan, imported: Imported[]): Map<string, Imported> {
  const found = new Map<string, Imported>();
  if (imported.length === 0) return found;
  const left = new Set(imported);
  const named = tasks.map(({ id, title }: ReadTask) => ({ id, title: titlePin(title) }));
  const matchBy = (key: (task: Named) => string) => {
    const earlier = new Map<string, Imported[]>();
    for (const task of [...left].reverse()) {
      const same = earlier.get(key(task)) ?? [];
      same.push(task);
      earlier.set(key(task), same);
    }
    for (const task of named) {
      const match = found.has(task.id) ? undefined : earlier.get(key(task))?.pop();
      if (match && left.delete(match)) found.set(task.id, match);
    }
  };
  matchBy(({ id, title }) => `${title} ${id}`);
  if (identity !== 'id') matchBy(({ title }) => title);
  // A file in which no title is left holds another plan, which counts from 1 again.
  if (identity !== 'title' && found.size > 0) matchBy(({ id }) => id);
  return found;
}
