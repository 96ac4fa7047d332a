import { CARET, type Line, type Span, widthOf } from '../text/line.ts';
import { sequenceFor, type Theme } from './palette.ts';

/** What turns one screen into the next: only the spans that differ, and nothing if none does. */
export function repaint(before: Line[], after: Line[], theme: Theme): string {
  let output = '';
  for (const [y, row] of after.entries()) output += repaintRow(before[y] ?? [], row, y, theme);
  if (!output) return '';
  // Terminals that know synchronized output show the whole change at once.
  return `\x1b[?2026h\x1b[?25l${output}\x1b[0m${caretOn(after)}\x1b[?2026l`;
}

/** Shows the cursor where something is being typed. */
function caretOn(rows: Line[]): string {
  for (const [y, row] of rows.entries()) {
    const at = row.findIndex(({ style }) => style.startsWith(CARET));
    if (at >= 0) return `\x1b[${y + 1};${widthOf(row.slice(0, at)) + 1}H\x1b[?25h`;
  }
  return '';
}

/** Both rows are as wide as the screen, so spans that match at either end stand in the same cells. */
function repaintRow(before: Line, after: Line, y: number, theme: Theme): string {
  if (before === after) return '';
  let start = 0;
  while (start < after.length && same(before[start], after[start])) start++;
  if (start === after.length) return '';
  let end = after.length;
  const shift = before.length - after.length;
  while (end > start && same(before[end - 1 + shift], after[end - 1])) end--;

  let x = widthOf(after.slice(0, start));
  let output = `\x1b[${y + 1};${x + 1}H`;
  const changed = after.slice(start, end);
  // tmux 3.3a keeps the half of a wide character that was written over, and later clears its neighbour with it.
  if (changed.some(isInDoubt) || before.slice(start, end + shift).some(isInDoubt))
    output += `\x1b[${widthOf(changed)}X`;
  let style: string | undefined;
  for (const part of changed) {
    if (part.style !== style) output += sequenceFor(part.style, theme);
    style = part.style;
    x += part.width;
    // Terminals disagree on the width of some characters; one of them must not shift the rest of the row.
    output += isInDoubt(part) ? `\x1b[${part.width}X${part.text}\x1b[${x + 1}G` : part.text;
  }
  return output;
}

const isInDoubt = ({ text, width }: Span): boolean =>
  width !== text.length || /[\u2600-\u26ff\u2b00-\uffff]/.test(text);

const same = (a: Span | undefined, b: Span | undefined): boolean =>
  a === b || (a?.text === b?.text && a?.style === b?.style);
