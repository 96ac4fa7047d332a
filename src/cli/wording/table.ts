import stringWidth from 'string-width';
import { oneLine } from '../../core/text.ts';

/** Aligns columns by the width that a terminal gives them. The last is cut to fit `width`, if there is one. */
export function table(rows: string[][], width?: number): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) => cells.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0));
  return cells.map((row) => {
    const lead = widths.map((wide, column) => pad(row[column] ?? '', wide + 2)).join('');
    const room = width ? Math.max(30, width - stringWidth(lead)) : undefined;
    return (lead + oneLine(row.at(-1) ?? '', room)).trimEnd();
  });
}

export const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** A heading and its lines after a blank line, or nothing where there are none. */
export const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', heading, ...indented(lines)] : [];

const pad = (text: string, width: number): string => text + ' '.repeat(width - stringWidth(text));
