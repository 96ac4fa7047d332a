import { headsCriteria } from '../core/prose/criteria.ts';
import { isInside, type Line } from '../core/prose/lines.ts';
import { MENTION, titleIn } from '../core/prose/sections.ts';
import { counted } from '../core/text.ts';
import { joined, written } from './prose.ts';

const MOST_PROSE = 20_000;

/** `prose` is what stands under it, outside any task. */
export type Heading = { text: string; level: number; prose: Line[]; isAside: boolean; said?: string };

/** An item with a checkbox. `details` are its further lines, and `within` is the item that it is nested in. */
export type Item = { first: Line; text: string; details: Line[]; headings: Heading[]; within?: Item };

/** Checkboxes under these titles are not work to be handed out. */
const ASIDE = /^(out of scope|non goals|won t (do|fix))$/;

/** The items that `isTask` takes, in order. Any other that is nested in one is a detail of it. */
export function itemsOf(lines: Line[], isTask: (line: Line, isNested: boolean) => boolean): Item[] {
  const items: Item[] = [];
  let headings: Heading[] = [{ text: '', level: 0, prose: [], isAside: false }];
  let open: Item | undefined;
  for (const line of lines) {
    const title = titleIn(line);
    if (title && title.rank < MENTION && line.indent < 2) {
      const isAside = ASIDE.test(title.title) || headsCriteria(title);
      const heading = { text: line.text, level: title.rank, prose: [], isAside };
      // A mere label goes on with the prose that it stands in.
      const prose = line.kind === 'heading' ? [] : (headings.at(-1)?.prose ?? []);
      prose.push(...(line.kind === 'heading' ? [] : [line]));
      headings = [...headings.filter(({ level }) => level < title.rank), { ...heading, prose }];
      open = undefined;
      continue;
    }
    while (open && line.kind !== 'blank' && !isInside(line, open.first)) open = open.within;
    if (line.box !== null && line.text && isTask(line, open !== undefined)) {
      open = { first: line, text: line.text, details: [], headings, within: open };
      items.push(open);
    } else if (open?.details.length === 0 && isWrapped(line)) open.text += ` ${line.text}`;
    else if (open) open.details.push(line);
    else if (line.kind !== 'layout' || line.text.startsWith('|')) headings.at(-1)?.prose.push(line);
  }
  return items;
}

const isWrapped = ({ kind, opensItem, text }: Line): boolean =>
  kind === 'text' && !opensItem && !/^[*_]*[\w ]{1,30}[*_]*:/.test(text);

export const textOf = ({ text, details }: Item): string =>
  [text, ...details.map((line) => line.text)].join('\n');

export const isTicked = ({ first }: Item): boolean => first.box?.toLowerCase() === 'x';

export const isAside = ({ headings }: Item): boolean => headings.some((heading) => heading.isAside);

/** The headings that an item stands under, with what they say. */
export const aboutPlace = ({ headings }: Item): string =>
  joined(
    ...headings
      .filter(({ level }) => level <= 6)
      .map((heading) => {
        heading.said ??= joined(
          heading.text && `### From the plan: ${heading.text}`,
          written(heading.prose).slice(0, MOST_PROSE),
        );
        return heading.said;
      }),
  );

/** The note on open items that do not begin with a task's `mark`, which is called `what`. Empty if there are none. */
export function passedOver(items: Item[], mark: RegExp, what: string): string {
  const unmarked = items.filter(({ text, first }) => first.box === ' ' && !mark.test(text));
  return unmarked[0]
    ? `Passed over ${counted(unmarked.length, 'item')} with no ${what}, from line ${unmarked[0].first.number}.`
    : '';
}
