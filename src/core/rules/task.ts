import { pinTask } from '../pin.ts';
import type { Criterion, Task } from '../records.ts';

/** What a builder is held to. It is in the ledger from dispatch on, and no worker can change it. */
export const pinOf = ({ prompt, criteria }: Task): string =>
  pinTask(
    prompt,
    criteria.map(({ text }) => text),
  );

/** Numbers more criteria on from those that a task has. The same words twice count once, unless a debt. */
export function withCriteria(task: Task, more: Omit<Criterion, 'id'>[]): Task {
  const criteria = [...task.criteria];
  const identity = ({ text, from }: Omit<Criterion, 'id'>) => `${from?.unit ?? ''} ${text}`;
  const known = new Set(criteria.map(identity));
  for (const criterion of more) {
    if (known.has(identity(criterion))) continue;
    known.add(identity(criterion));
    criteria.push({ ...criterion, id: `C${criteria.length + 1}` });
  }
  return { ...task, criteria };
}

/** `no criteria`, `criterion C1`, `criteria C1-C6`. */
export function describeCriteria({ criteria }: Task): string {
  if (criteria.length === 0) return 'no criteria';
  return criteria.length === 1 ? 'criterion C1' : `criteria C1-C${criteria.length}`;
}

export const byId = <Item extends { id: string }>(items: Item[]): Map<string, Item> =>
  new Map(items.map((item) => [item.id, item]));
