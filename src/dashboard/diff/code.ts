import { gap, graphemes, type Line, span } from '../text/line.ts';
import { coloursOf } from './colours.ts';
import type { Row } from './state.ts';
import { changedWords, shownText } from './words.ts';

/** A line of code: its syntax, over that its changed words, and over those what a search has found. */
export function codeOf({ file, line, index }: Extract<Row, { kind: 'line' }>, search: string): Line {
  const text = shownText(line);
  const shade = line.kind === 'context' ? '' : line.kind;
  const styles = Array<string>(text.length).fill(shade);
  // Where the shade is a colour of the text, the later name wins: a removed line is then all red.
  for (const { from, to, style } of coloursOf(file, index))
    styles.fill(line.kind === 'removed' ? `${style} ${shade}` : `${shade} ${style}`, from, to);
  for (const { from, to } of changedWords(line)) styles.fill(`${shade} ${shade}-word`, from, to);
  const [lower, wanted] = [text.toLowerCase(), search.toLowerCase()];
  for (let at = wanted ? lower.indexOf(wanted) : -1; at >= 0; at = lower.indexOf(wanted, at + wanted.length))
    styles.fill('warn inverse', at, at + wanted.length);

  const spans: Line = [];
  let [start, end] = [0, 0];
  for (const character of graphemes(text)) {
    if (styles[end] !== styles[start]) {
      spans.push(span(text.slice(start, end), styles[start]));
      start = end;
    }
    end += character.length;
  }
  return [...spans, span(text.slice(start), styles[start])];
}

/** Code breaks at the edge and keeps every space, unlike prose. Each row is filled out in the line's shade. */
export function breakAt(line: Line, width: number, shade: string): Line[] {
  let row: Line = [];
  let used = 0;
  const rows: Line[] = [];
  const endRow = (): void => {
    rows.push([...row, gap(width - used, shade)]);
    [row, used] = [[], 0];
  };
  for (const part of line) {
    const pieces =
      used + part.width > width ? graphemes(part.text).map((one) => span(one, part.style)) : [part];
    for (const piece of pieces) {
      if (used + piece.width > width) endRow();
      const last = row.at(-1);
      if (last?.style === piece.style)
        row[row.length - 1] = { ...last, text: last.text + piece.text, width: last.width + piece.width };
      else row.push(piece);
      used += piece.width;
    }
  }
  endRow();
  return rows;
}
