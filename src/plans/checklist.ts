import { criteriaIn } from '../core/prose/criteria.ts';
import { type Line, linesOf } from '../core/prose/lines.ts';
import { idFromWords } from '../core/rules/ids.ts';
import { counted } from '../core/text.ts';
import { aboutPlace, type Item, isAside, isTicked, itemsOf, textOf } from './items.ts';
import { dependencyReader } from './mentions.ts';
import { background, joined, written } from './prose.ts';
import type { Reading, Source } from './source.ts';

const ID = /^[A-Z]{1,10}-?\d+(?:\.\d+)*$/;
/** `API-12: title`, `[API-12] title` or `**API-12** title`. With no such mark, "S3 uploads" would have one. */
const STATED =
  /^(?:\*\*|\[|`)([\w.-]+?):?(?:\*\*|\]|`):?\s+(?:[-–—]\s+)?(?=\S)|^([\w.-]+?)(?::|\s[-–—])\s+(?=\S)|^([A-Z]+-\d+|T\d+)\s+(?=\S)/;

/** Each outermost checkbox is a task, and those in it are its criteria. Tasks wait only for those that they name. */
export function readChecklist({ name }: Source, lines: Line[]): Reading {
  const all = itemsOf(lines, (_, isNested) => !isNested);
  const items = all.filter((item) => !isAside(item));
  const counts = new Map<string, number>();
  const marked = (item: Item): string[] => STATED.exec(item.text)?.filter(Boolean) ?? [];
  // "docs: Mend a link" has no id, unless another task is to come after docs.
  const labelsIn = dependencyReader(
    items.flatMap((item) => marked(item).slice(1)),
    /^$/,
  );
  const awaited = new Set(items.flatMap((item) => labelsIn(textOf(item))));
  const named = items.map((item) => {
    const [mark = '', ...ids] = marked(item);
    const stated = ids.find((id) => ID.test(id) || awaited.has(id));
    if (stated) return { item, id: stated, title: item.text.slice(mark.length), stated };
    const stem = idFromWords(item.text);
    counts.set(stem, (counts.get(stem) ?? 0) + 1);
    return { item, id: counts.get(stem) === 1 ? stem : `${stem}_${counts.get(stem)}`, title: item.text };
  });
  const prefixes = new Set(named.flatMap(({ stated }) => /^[A-Z]+-?(?=\d)/.exec(stated ?? '') ?? []));
  const form = prefixes.size > 0 ? new RegExp(`^(${[...prefixes].join('|')})\\d[\\d.]*$`) : /^$/;
  const dependenciesIn = dependencyReader(
    named.map(({ id }) => id),
    form,
  );
  const aside = all.length - items.length;
  return {
    format: 'checklist',
    identity: named.every(({ stated }) => stated) ? 'title-or-id' : 'title',
    background: background(name),
    notes:
      aside > 0
        ? [
            `Passed over ${counted(aside, 'item')} under headings such as "Out of scope" and "Acceptance criteria".`,
          ]
        : [],
    tasks: named.map(({ item, id, title }) => {
      const details = written(item.details, item.first.indent + 2);
      return {
        id,
        title,
        at: `${name}:${item.first.number}`,
        description: joined(details, aboutPlace(item)),
        criteria: criteriaOf(item),
        after: dependenciesIn(textOf(item)),
        done: isTicked(item) || /^~~.*~~$/.test(title),
        later: item.first.box === '-',
      };
    }),
  };
}

function criteriaOf({ details, first }: Item): string[] {
  const boxes = details.flatMap(({ box, text }) => (box !== null && text && !/x/i.test(box) ? text : []));
  if (boxes.length > 0 || !details.some(({ text }) => /accept|done/i.test(text))) return boxes;
  return criteriaIn(linesOf(written(details, first.indent + 2).replace(/^[-*+] (?=\W*Accept)/gim, '')));
}
