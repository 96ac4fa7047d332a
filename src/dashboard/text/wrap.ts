import { plainText } from '../../core/text.ts';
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

export const expandTabs = (text: string): string => text.replaceAll('\t', '    ');

/** The lines of some texts, for a dialog to wrap. */
export const prose = (...texts: (string | null | undefined)[]): Line[] =>
  texts.flatMap((text) => text?.split('\n').map((line) => [span(line)]) ?? []);

/** A line of a file. A minified one has megabytes, which nobody reads and which take long to wrap. */
export const readable = (line: string): string =>
  expandTabs(line.length > 8000 ? `${line.slice(0, 8000)}… (${line.length - 8000} more characters)` : line);
