import { oneLine } from '../../core/text.ts';
import { textWidth } from '../../files/text-width.ts';

const LEAST_ROOM = 30;

/** Aligns columns by the width that a terminal gives them. The last is cut to fit `width`, if there is one. */
export function table(rows: string[][], width?: number): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) => cells.reduce((widest, row) => Math.max(widest, textWidth(row[column] ?? '')), 0));
  return cells.map((row) => {
    const lead = widths.map((wide, column) => pad(row[column] ?? '', wide + 2)).join('');
    const last = row.at(-1) ?? '';
    return (lead + (width ? cut(last, Math.max(LEAST_ROOM, width - textWidth(lead))) : last)).trimEnd();
  });
}

/** A heading and its lines after a blank line, or nothing where there are none. */
export const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', heading, ...lines.map((line) => `  ${line}`)] : [];

const pad = (text: string, width: number): string => text + ' '.repeat(width - textWidth(text));

function cut(text: string, width: number): string {
  let most = width;
  while (textWidth(oneLine(text, most)) > width) most--;
  return oneLine(text, most);
}
