import type { ReadTask } from '../core/plan.ts';
import { aboutPlace, type Item, isTicked, textOf } from './items.ts';
import { dependencyReader } from './mentions.ts';
import { joined, written } from './prose.ts';
import { inTurn } from './waves.ts';

/** A task of a list whose order is its graph. Those of one `part` that are marked so, and adjacent, run side by side. */
export type Entry = { item: Item; id: string; title: string; isParallel: boolean; part: unknown };

/** `parentOf` gives the id of the task that an entry is a part of. */
export function orderedTasks(
  name: string,
  entries: Entry[],
  idForm: RegExp,
  parentOf?: (entry: Entry) => string | undefined,
): ReadTask[] {
  const dependenciesIn = dependencyReader(
    entries.map(({ id }) => id),
    idForm,
  );
  const groups = new Set(entries.map((entry) => parentOf?.(entry)));
  const tasks = entries.map((entry): ReadTask => {
    const { item, id, title } = entry;
    return {
      id,
      title,
      at: `${name}:${item.first.number}`,
      description: joined(written(item.details, item.first.indent + 2), !groups.has(id) && aboutPlace(item)),
      criteria: item.details.flatMap(({ box, text }) => (box === ' ' && text ? text : [])),
      after: dependenciesIn(textOf(item)).filter((other) => other !== id),
      done: isTicked(item),
      parent: parentOf?.(entry),
    };
  });
  const waves: ReadTask[][] = [];
  let last: Entry | undefined;
  for (const [at, entry] of entries.entries()) {
    if (groups.has(entry.id)) continue;
    if (!(entry.isParallel && last?.isParallel && last.part === entry.part)) waves.push([]);
    waves.at(-1)?.push(tasks[at] as ReadTask);
    last = entry;
  }
  inTurn(waves);
  return tasks;
}

/**
 * Gives each task the criteria of the spec that it cites. One that several tasks cite can be met by none of them
 * alone, so each is held to its part, and the last to the whole if it waits for all the others.
 */
export function shareCriteria(cited: [task: ReadTask, criteria: string[], isParallel: boolean][]): void {
  const citers = new Map<string, { last: ReadTask; count: number }>();
  for (const [task, criteria] of cited)
    for (const text of criteria) citers.set(text, { last: task, count: (citers.get(text)?.count ?? 0) + 1 });
  for (const [task, criteria, isParallel] of cited) {
    const owed = criteria.map((text) => {
      const { last, count } = citers.get(text) ?? {};
      return last === task && (count === 1 || !isParallel) ? text : `This task's part of: ${text}`;
    });
    task.criteria = [...(task.criteria ?? []), ...owed];
  }
}
