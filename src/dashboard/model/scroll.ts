import { type Line, span, textOf, widthOf } from '../text/line.ts';
import { wrap } from '../text/wrap.ts';
import type { Position, Size } from './page.ts';

/** Lines that are styled and wrapped only when they come into view, however many there are. */
export type Document = {
  count: number;
  /** What a search looks at. */
  text(index: number): string;
  /** The line, and any that are shown with it. */
  at(index: number): Line[];
  /** The indent of a line's further rows. */
  indent: number;
};

export const documentWith = (lines: Line[], indent: number): Document => ({
  count: lines.length,
  text: (index) => textOf(lines[index] ?? []),
  at: (index) => [lines[index] ?? []],
  indent,
});

export type Place = Exclude<Position, 'end'>;

/** The rows in view, and the first and last lines that they belong to. */
export function inView(
  document: Document,
  position: Position,
  size: Size,
  search = '',
): { rows: Line[]; first: number; last: number } {
  const top = resolve(document, position, size);
  const rows: Line[] = [];
  let line = top.line;
  for (; line < document.count && rows.length < size.height; line++) {
    rows.push(...rowsOf(document, line, size.width, search).slice(line === top.line ? top.row : 0));
  }
  return { rows: rows.slice(0, size.height), first: top.line, last: line - 1 };
}

/** Scrolling down as far as it goes gives `end`, which then follows what is added. */
export function scrolled(document: Document, position: Position, by: number, size: Size): Position {
  const place = moved(document, resolve(document, position, size), by, size.width);
  return isBefore(place, lastTop(document, size)) ? place : 'end';
}

/** The next line with the text, in any case, going round the end. */
export function findLine(document: Document, search: string, from: number, by: 1 | -1): number | null {
  const wanted = search.toLowerCase();
  for (let steps = 0; steps < document.count; steps++) {
    const line = (from + by * steps + document.count) % document.count;
    if (document.text(line).toLowerCase().includes(wanted)) return line;
  }
  return null;
}

function resolve(document: Document, position: Position, size: Size): Place {
  // Every line takes a row, so this far from the end the view is sure to be full.
  if (position !== 'end' && position.line + size.height < document.count) return position;
  const last = lastTop(document, size);
  return position !== 'end' && isBefore(position, last) ? position : last;
}

const lastTop = (document: Document, { width, height }: Size): Place =>
  moved(document, { line: document.count, row: 0 }, -height, width);

export const isBefore = (a: Place, b: Place): boolean =>
  a.line < b.line || (a.line === b.line && a.row < b.row);

function moved(document: Document, from: Place, by: number, width: number): Place {
  let { line } = from;
  let row = from.row + by;
  while (row < 0 && line > 0) row += rowsOf(document, --line, width).length;
  for (; line < document.count; line++) {
    const height = rowsOf(document, line, width).length;
    if (row < height) break;
    row -= height;
  }
  return { line, row: Math.max(0, row) };
}

function rowsOf(document: Document, index: number, width: number, search = ''): Line[] {
  return document.at(index).flatMap((plain) => {
    const line = search ? highlight(plain, search) : plain;
    return widthOf(line) <= width ? [line] : wrap(line, width, document.indent);
  });
}

function highlight(line: Line, search: string): Line {
  const pattern = new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i');
  return line.flatMap(({ text, style, click }) =>
    text.split(pattern).map((piece, index) => span(piece, index % 2 ? 'warn inverse' : style, click)),
  );
}
