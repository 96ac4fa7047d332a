import type { ReadTask } from '../core/plan.ts';
import { indexed, orderPlan } from '../core/plans/order.ts';
import { joined, titled } from './prose.ts';
import { link } from './waves.ts';

/**
 * A task that has parts is built as those parts. They are told of it, and wait for what it waits for. Whatever waits
 * for it waits for them.
 */
export function flattenGroups(tasks: ReadTask[]): ReadTask[] {
  const byId = indexed(tasks);
  const parentOf = ({ parent }: ReadTask) => byId.get(parent ?? '');
  // This refuses a task that is a part of itself.
  orderPlan(
    [...byId.values()].map((task) => ({
      id: task.id,
      at: task.at,
      after: parentOf(task) ? [task.parent ?? ''] : [],
    })),
  );

  const groups = new Set(tasks.flatMap((task) => parentOf(task) ?? []));
  const leavesOf = new Map([...groups].map((group) => [group, [] as ReadTask[]]));
  const leaves = tasks.filter((task) => !groups.has(task));
  const above = (task: ReadTask): ReadTask[] => {
    const found: ReadTask[] = [];
    for (let group = parentOf(task); group; group = parentOf(group)) found.push(group);
    return found;
  };
  for (const leaf of leaves.filter(({ done }) => !done)) {
    for (const group of above(leaf)) {
      leavesOf.get(group)?.push(leaf);
      leaf.description = joined(leaf.description, aboutWhole(group));
      leaf.later ||= group.later;
    }
  }

  const ends = new Map([...groups].map((group) => [group.id, lastOf(leavesOf.get(group) ?? [])]));
  /** Trackers also link a whole and its parts by dependencies, which say nothing more. */
  const waitsOf = (task: ReadTask): string[] =>
    (task.after ?? []).flatMap((id) => {
      const other = byId.get(id);
      const isKin = other && (above(task).includes(other) || above(other).includes(task));
      return isKin ? [] : (ends.get(id) ?? id);
    });
  for (const task of tasks) task.after = waitsOf(task);
  const firsts = [...leavesOf].map(([group, parts]) => [group, firstOf(parts)] as const);
  for (const [group, parts] of firsts) if (!group.done) link(group.after ?? [], parts);
  return leaves;
}

function firstOf(parts: ReadTask[]): ReadTask[] {
  const ids = new Set(parts.map(({ id }) => id));
  const firsts = parts.filter(({ after = [] }) => !after.some((id) => ids.has(id)));
  return firsts.length > 0 ? firsts : parts;
}

function lastOf(parts: ReadTask[]): string[] {
  const awaited = new Set(parts.flatMap(({ after = [] }) => after));
  return parts.flatMap(({ id }) => (awaited.has(id) ? [] : id));
}

const aboutWhole = ({ id, title, description, criteria = [] }: ReadTask): string =>
  titled(
    `It is a part of ${id}`,
    joined(
      title,
      description,
      criteria.length > 0 && ['All its parts together have to meet these:', ...criteria].join('\n- '),
    ),
  );
