import type { ReadTask } from '../core/plan.ts';

const MOST_LINKS = 1000;
const WIDE = 8;

/**
 * Has all `tasks` wait for all of `before`. Between two wide sets that would take as many links as their
 * product, so there the first task goes alone, and the others wait for it.
 */
export function link(before: string[], tasks: ReadTask[]): void {
  const isWide = Math.min(before.length, tasks.length) > WIDE && before.length * tasks.length > MOST_LINKS;
  const gate = isWide ? tasks.find(({ after }) => !after?.length) : undefined;
  for (const task of tasks)
    task.after = [...(gate && task !== gate ? [gate.id] : before), ...(task.after ?? [])];
}

/** Has each wave wait for the last one before it that has anything left to do. */
export function inTurn(waves: ReadTask[][]): void {
  let before: string[] = [];
  for (const wave of waves) {
    const open = wave.filter(({ done, later }) => !done && !later);
    link(before, open);
    if (open.length > 0) before = open.map(({ id }) => id);
  }
}
