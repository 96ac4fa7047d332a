import { graphemes, type Line, span } from '../text/line.ts';
import { coloursOf } from './colours.ts';
import type { Row } from './state.ts';
import { changedWords, shownText } from './words.ts';

/** A line of code: its syntax, over that its changed words, and over those what a search has found. */
export function codeOf({ file, line, index }: Extract<Row, { kind: 'line' }>, search: string): Line {
  const text = shownText(line);
  const shade = line.kind === 'context' ? '' : line.kind;
  const styles = Array<string>(text.length).fill(shade);
  for (const { from, to, style } of coloursOf(file, index)) styles.fill(shaded(style, shade), from, to);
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

/** Dim text cannot be read on a shade. Where the shade is a colour of the text, the later name wins: removed is all red. */
function shaded(style: string, shade: string): string {
  if (shade && style === 'dim') return shade;
  return shade === 'removed' ? `${style} ${shade}` : `${shade} ${style}`;
}
