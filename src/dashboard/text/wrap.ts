import { plainText } from '../../core/text.ts';
import type { Size } from '../model/page.ts';
import { gap, graphemes, type Line, span } from './line.ts';

/** Breaks a line between words, or inside one that is too long. Rows after the first are indented. */
export function wrap(line: Line, width: number, indent = 0): Line[] {
  const hang = indent < width / 2 ? indent : 0;
  let row: Line = [];
  let used = 0;
  const rows = [row];
  const breakRow = (): void => {
    row = [gap(hang)];
    used = hang;
    rows.push(row);
  };

  for (const { text, style, click } of line) {
    for (const word of text.match(/ +|[^ ]+/g) ?? []) {
      const whole = span(word, style, click);
      const pieces =
        whole.width > width - hang ? graphemes(word).map((one) => span(one, style, click)) : [whole];
      for (const piece of pieces) {
        const overflows = used + piece.width > width;
        if (overflows && word.startsWith(' ')) used = width;
        else {
          if (overflows) breakRow();
          row.push(piece);
          used += piece.width;
        }
      }
    }
  }
  return rows;
}

/** Text of several lines, wrapped. */
export const paragraph = (text: string, width: number, style = ''): Line[] =>
  plainText(text)
    .split('\n')
    .flatMap((line) => wrap([span(expandTabs(line), style)], width));

/** As much of a text as a box of that size can show, and a row more. Nothing of an empty one. */
export function opening(text: string, { width, height }: Size, style = ''): Line[] {
  const start = text.trim().slice(0, width * (height + 1));
  return start ? paragraph(start.split('\n', height + 1).join('\n'), width, style) : [];
}

export const expandTabs = (text: string): string => text.replaceAll('\t', '    ');

/** The lines of some texts, for a dialog to wrap. */
export const prose = (...texts: (string | null | undefined)[]): Line[] =>
  texts.flatMap((text) => text?.split('\n').map((line) => [span(expandTabs(line))]) ?? []);

// A reviewer must see that these are there, so they are spelled out and not dropped.
const UNSEEN = /[^\P{Cc}\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const MOST_CHARACTERS = 8000;

/** A line of a file. A minified one has megabytes, which nobody reads and which take long to wrap. */
export function readable(line: string): string {
  const more = line.length - MOST_CHARACTERS;
  const text =
    more > 0 ? `${line.slice(0, MOST_CHARACTERS)}… (${more} more characters)` : line.replace(/\r$/, '');
  return expandTabs(text).replace(
    UNSEEN,
    (sign) => `<U+${sign.charCodeAt(0).toString(16).padStart(4, '0').toUpperCase()}>`,
  );
}
