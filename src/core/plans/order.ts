import { badInput } from '../problem.ts';
import { oneLine } from '../text.ts';

/** `at` is where the task is written, such as `tasks.md:12`. */
export type GraphTask = { id: string; after?: string[]; done?: boolean; later?: boolean; at?: string };

const MOST_IN_CYCLE = 12;

/**
 * The tasks in their own order, but that each has what it waits for before it. Throws for an id that is used twice, a
 * cycle, or a dependency that is neither a task nor `isKnown`. What is finished or held back waits for nothing.
 */
export function orderPlan<Task extends GraphTask>(
  tasks: Task[],
  isKnown: (id: string) => boolean = () => false,
): Task[] {
  const byId = indexed(tasks);
  const ordered = new Set<Task>();
  for (const first of byId.values()) {
    // Not by recursion: a chain may be thousands long.
    const path = [{ task: first, next: 0 }];
    const onPath = new Set([first]);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const { task } = top;
      const id = task.done || task.later || ordered.has(task) ? undefined : task.after?.[top.next++];
      if (id === undefined) {
        ordered.add(task);
        onPath.delete(task);
        path.pop();
        continue;
      }
      const before = byId.get(id);
      if (!before && !isKnown(id)) throw unknown(task, id);
      if (!before || ordered.has(before)) continue;
      if (onPath.has(before)) {
        const walked = path.map((each) => each.task);
        throw cycle(walked.slice(walked.indexOf(before)));
      }
      path.push({ task: before, next: 0 });
      onPath.add(before);
    }
  }
  return [...ordered];
}

/** Trackers leave twins behind among finished tasks, where they do no harm. */
export function indexed<Task extends GraphTask>(tasks: Task[]): Map<string, Task> {
  const byId = new Map<string, Task>();
  for (const task of tasks) {
    const twin = byId.get(task.id);
    if (twin && task.done) continue;
    if (twin && !twin.done)
      throw badInput(`${named(task)} has the same id as ${named(twin)}.\nGive one of them another.`);
    byId.set(task.id, task);
  }
  return byId;
}

export const named = ({ id, at }: GraphTask): string => `${oneLine(id, 80)}${at ? ` (${oneLine(at)})` : ''}`;

const unknown = (task: GraphTask, id: string): Error =>
  badInput(
    `${named(task)} comes after ${oneLine(id, 80)}, and there is no such task.\nAdd that task, or take the dependency out.`,
  );

function cycle(tasks: GraphTask[]): Error {
  const names = tasks.map(named);
  if (names.length === 1) return badInput(`${names[0]} comes after itself.\nTake that dependency out.`);
  if (names.length > MOST_IN_CYCLE)
    names.splice(
      MOST_IN_CYCLE - 2,
      names.length - MOST_IN_CYCLE + 1,
      `${names.length - MOST_IN_CYCLE + 1} more`,
    );
  return badInput(
    `These tasks wait for each other in a cycle: ${[...names, oneLine(tasks[0]?.id ?? '', 80)].join(' after ')}.\nTake one of those dependencies out.`,
  );
}
