import { plainText } from '../../core/text.ts';
import { ONE_CELL_EACH, textWidth } from '../../files/text-width.ts';
import type { Target } from '../model/target.ts';

/** A run of text in one style: names from the palette, or SGR parameters, with spaces between them. */
export type Span = { text: string; width: number; style: string; click?: Target };
export type Line = Span[];

/** The style of the span at whose start the terminal's own cursor stands, which is where input methods compose. */
export const CARET = 'caret';

/** The only way for text to reach the screen, so nothing in it can be taken as a command. */
export function span(text: string, style = '', click?: Target): Span {
  if (ONE_CELL_EACH.test(text)) return { text, width: text.length, style, click };
  const safe = plainText(text).replace(/[\n\t]/g, ' ');
  return { text: safe, width: measure(safe), style, click };
}

export function gap(cells: number, style = ''): Span {
  const text = ' '.repeat(Math.max(0, cells));
  return { text, width: text.length, style, click: undefined };
}

export function widthOf(line: Line): number {
  let width = 0;
  for (const part of line) width += part.width;
  return width;
}

export const textOf = (line: Line): string => line.map(({ text }) => text).join('');

/** The cells from `from` up to `to`. Half of a wide character becomes a space. */
export function slice(line: Line, from: number, to: number): Line {
  const parts: Line = [];
  let start = 0;
  for (const part of line) {
    if (start >= to) break;
    const end = start + part.width;
    if (start >= from && end <= to) parts.push(part);
    else if (end > from) parts.push(cut(part, Math.max(0, from - start), Math.min(end, to) - start));
    start = end;
  }
  return parts;
}

/** At most `width` cells, with an ellipsis where something is left out. */
export function truncate(line: Line, width: number): Line {
  if (widthOf(line) <= width) return line;
  if (width < 1) return [];
  const kept = slice(line, 0, width - 1);
  return [...kept, span('…', kept.at(-1)?.style)];
}

/** At most `width` cells, of the end. That of a path says the most. */
export function endOf(line: Line, width: number): Line {
  const over = widthOf(line) - width;
  return over > 0 ? [span('…', 'dim'), ...slice(line, over + 1, Number.POSITIVE_INFINITY)] : line;
}

/** Exactly `width` cells. */
export function fit(line: Line, width: number): Line {
  const spare = width - widthOf(line);
  return spare > 0 ? [...line, gap(spare)] : truncate(line, width);
}

/** `right` against the far edge, and as much of `left` as there is room for. */
export function spread(left: Line, right: Line, width: number): Line {
  if (right.length === 0) return fit(left, width);
  const end = truncate(right, width - 1);
  return [...fit(left, width - widthOf(end) - 1), gap(1), ...end];
}

export const joined = (lines: Line[], separator: Span): Line =>
  lines.filter((line) => line.length > 0).flatMap((line, index) => (index ? [separator, ...line] : line));

/** A row of a list: as wide as the list, clickable, and lit while the cursor is on it. */
export const listRow = (line: Line, width: number, selected: boolean, click?: Target): Line =>
  fit(line, width).map((part) => ({
    ...part,
    click,
    style: selected ? `${part.style} selected` : part.style,
  }));

/** The characters of a text as a person counts them. */
export function graphemes(text: string): string[] {
  if (ONE_CELL_EACH.test(text)) return text.split('');
  return Array.from(segmentsOf(text), ({ segment }) => segment);
}

let segmenter: Intl.Segmenter | undefined;

/** Made on first use: it is slow to make, and most screens need none. */
function segmentsOf(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

const measured = new Map<string, number>();

function measure(text: string): number {
  if (text.length > 400) return textWidth(text);
  if (measured.size > 2000) measured.clear();
  const width = measured.get(text) ?? textWidth(text);
  measured.set(text, width);
  return width;
}

function cut(part: Span, from: number, to: number): Span {
  if (ONE_CELL_EACH.test(part.text)) return { ...part, text: part.text.slice(from, to), width: to - from };
  let text = '';
  let start = 0;
  for (const { segment } of segmentsOf(part.text)) {
    if (start >= to) break;
    const end = start + measure(segment);
    if (start >= from && end <= to) text += segment;
    else if (end > from) text += ' '.repeat(Math.min(end, to) - Math.max(start, from));
    start = end;
  }
  return { ...part, text, width: to - from };
}
