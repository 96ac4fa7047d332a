import { someOf } from '../core/plans/lines.ts';
import type { Line } from '../core/prose/lines.ts';

import { flattenGroups } from './groups.ts';
import { itemsOf, passedOver, textOf } from './items.ts';
import { orderedTasks, shareCriteria } from './ordered.ts';
import { background, joined, titled } from './prose.ts';
import type { Reading, Source } from './source.ts';
import { documentsBeside, type Part, splitSpec } from './spec.ts';

export const KIRO_TASK = /^\*{0,2}(?:Task )?(\d{1,5}(?=[.:])(?:\.\d+)*[a-z]?)[.:]?\\?\*{0,2}\s+(\(P\)\s+)?/;

/** Tasks run in the order of the file, but for adjacent ones of one number that are marked `(P)`. */
export function readKiro(source: Source, lines: Line[]): Reading {
  const { name, beside } = source;
  const items = itemsOf(lines, ({ text }, isNested) => !isNested || KIRO_TASK.test(text));
  const entries = items.flatMap((item) => {
    const [mark = '', id, parallel] = KIRO_TASK.exec(item.text) ?? [];
    if (!id) return [];
    const said = item.text.slice(mark.length);
    const title = mark.startsWith('*') ? said.replace('**', '') : said;
    const isParallel = Boolean(parallel) || title.endsWith('(P)');
    return { item, id, title, isParallel, part: id.replace(/\.?\d+[a-z]?$/, '') };
  });
  const ids = new Set(entries.map(({ id }) => id));
  const parentOf = ({ part }: { part: unknown }) => (ids.has(String(part)) ? String(part) : undefined);
  const all = orderedTasks(name, entries, /^\d+\.\d+$/, parentOf);
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const tasks = flattenGroups(all);

  const spec = beside('requirements.md');
  const { parts, rest } = splitSpec(spec ?? '', /^\D{0,20}?(\d+)(?!\.\d)/);
  const unknown = new Set<string>();
  shareCriteria(
    tasks.map((task) => {
      const own = byId.get(task.id);
      const cited = [own, byId.get(task.parent ?? '')].map((entry) =>
        entry ? citedIn(textOf(entry.item)) : [],
      );
      const numbers = cited.find((each) => each.length > 0) ?? [];
      for (const number of numbers)
        if (!task.done && criteriaAt(parts, number).length === 0) unknown.add(number);
      // One that cites none may bear on any.
      const bearing = numbers.length > 0 ? numbers : [...parts.keys()];
      const wholes = new Set(bearing.map((number) => parts.get(number.split('.')[0] ?? '')?.text));
      task.description = joined(task.description, ...wholes);
      return [
        task,
        [...new Set(numbers.flatMap((number) => criteriaAt(parts, number)))],
        own?.isParallel ?? false,
      ];
    }),
  );

  return {
    format: 'Kiro',
    identity: 'title-or-id',
    tasks,
    background: background(
      name,
      titled("From the plan's requirements.md", rest),
      ...documentsBeside(source, ['design.md']),
    ),
    notes: [
      unknown.size > 0
        ? `Tasks cite requirements that ${spec === null ? 'no requirements.md beside it gives' : 'have no criteria in requirements.md'}: ${someOf([...unknown])}.`
        : '',
      passedOver(items, KIRO_TASK, 'number'),
    ],
  };
}

/** `_Requirements: 1.2, 3, 4.1-4.3_`, also with the label in the languages that specs are often written in. */
function citedIn(text: string): string[] {
  const lists = text.matchAll(
    /^[*_]*(?:Validates: )?(?:Requirements?|要件|需求|요구사항|Requisitos|Exigences|Anforderungen)[*_]*[:：]?(.*)$/gim,
  );
  return [...lists].flatMap(([, list = '']) =>
    [...list.replace(/\([^()]*\)/g, '').matchAll(/(\d+)(?:\.(\d+)(?: ?[-–] ?\1\.(\d{1,2}))?)?/g)].flatMap(
      ([, whole = '', from, to]) =>
        from === undefined
          ? whole
          : Array.from(
              { length: Number(to ?? from) - Number(from) + 1 },
              (_, at) => `${whole}.${Number(from) + at}`,
            ),
    ),
  );
}

/** `2` is all of a requirement's criteria, and `2.3` is its third. */
function criteriaAt(parts: Map<string, Part>, number: string): string[] {
  const [whole = '', place] = number.split('.');
  const criteria = parts.get(whole)?.criteria ?? [];
  return place === undefined ? criteria : criteria.slice(Number(place) - 1, Number(place));
}
