import { pinTask } from '../pin.ts';
import type { Criterion, Task } from '../state.ts';

/** What a builder is held to. It is in the ledger from dispatch on, and no worker can change it. */
export const pinOf = ({ prompt, criteria }: Task): string =>
  pinTask(
    prompt,
    criteria.map(({ text }) => text),
  );

/** Numbers more criteria on from those that a task has. The same words twice count once, unless a debt. */
export function withCriteria(task: Task, more: Omit<Criterion, 'id'>[]): Task {
  const criteria = [...task.criteria];
  for (const criterion of more) {
    const known = criteria.some(
      ({ text, from }) => text === criterion.text && from?.unit === criterion.from?.unit,
    );
    if (!known) criteria.push({ ...criterion, id: `C${criteria.length + 1}` });
  }
  return { ...task, criteria };
}

/** `no criteria`, `criterion C1`, `criteria C1-C6`. */
export function describeCriteria({ criteria }: Task): string {
  if (criteria.length === 0) return 'no criteria';
  return criteria.length === 1 ? 'criterion C1' : `criteria C1-C${criteria.length}`;
}
