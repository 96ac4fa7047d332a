import { gap, graphemes, type Line, slice, span, textOf, widthOf } from '../text/line.ts';

/** In fewer columns than this, indentation is shown at half its width. */
const NARROW = 50;

/**
 * Breaks a line of code into rows that are filled out in its shade. Unlike prose, it keeps every space, and its further
 * rows stand under its own indentation.
 */
export function breakCode(whole: Line, width: number, shade: string): Line[] {
  const text = textOf(whole);
  const spaces = Math.max(0, text.search(/[^ ]/));
  const saved = width < NARROW ? spaces >> 1 : 0;
  const hang = Math.min(spaces - saved, width >> 2);
  const total = widthOf(whole);
  const rows: Line[] = [];
  const cells = total - saved > width ? cellsOf(whole) : [];
  for (let from = saved; rows.length === 0 || from < total; ) {
    const indent = rows.length > 0 ? hang : 0;
    const to = total - from <= width - indent ? total : breakIn(cells, from, from + width - indent);
    rows.push([gap(indent, shade), ...slice(whole, from, to), gap(width - indent - (to - from), shade)]);
    from = to;
  }
  return rows;
}

/** What begins in each cell: nothing, in the second half of a wide character. */
const cellsOf = (line: Line): string[] =>
  line.flatMap(({ text }) => graphemes(text).flatMap((one) => [one, ''].slice(0, span(one).width)));

/** After a space or a comma if one is near the edge, and never inside a character. */
function breakIn(cells: string[], from: number, edge: number): number {
  for (let at = edge; at > edge - (edge - from) / 3; at--)
    if (/^[ ,(]$/.test(cells[at - 1] ?? '') && cells[at] !== ' ') return at;
  return cells[edge] === '' ? edge - 1 : edge;
}
