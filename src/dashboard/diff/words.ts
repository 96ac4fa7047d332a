import { diffArrays } from 'diff';
import { readable } from '../text/wrap.ts';
import type { DiffLine, Replacement } from './patch.ts';

/** Characters of a line, from `from` up to `to`. */
export type Stretch = { from: number; to: number };

/** A line as it is shown. A carriage return at its end is spelled out only where that is what changed. */
export function shownText({ text, kind, replacement }: DiffLine): string {
  const other = replacement?.[kind === 'added' ? 'removed' : 'added'][0];
  return readable(text.endsWith('\r') && other && !other.text.endsWith('\r') ? `${text}\r` : text);
}

const MOST_LINES = 60;
const MOST_EDITS = 300;
/** Where less than this share of a line is left, it was rewritten, and marks would be noise. */
const LEAST_KEPT = 0.3;

// Scripts without spaces go by the character. A sequence of emoji is never split.
const WORDS =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]\p{M}*|<U\+\w{4}>|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}_])+| +|[^\p{ASCII}\p{L}\p{N}]+|./gsu;

const known = new WeakMap<DiffLine, Stretch[]>();

/** The words of a changed line that its other version lacks. They are worked out when it is first shown. */
export function changedWords(line: DiffLine): Stretch[] {
  const { replacement, kind } = line;
  if (!replacement?.added.length || !replacement.removed.length || (kind !== 'added' && kind !== 'removed'))
    return [];
  if (!known.has(line)) {
    const { removed, added } = replacement;
    const at = replacement[kind].indexOf(line);
    if (removed.length === added.length)
      compare({ removed: removed.slice(at, at + 1), added: added.slice(at, at + 1) });
    else if (removed.length + added.length <= MOST_LINES) compare(replacement);
  }
  return known.get(line) ?? [];
}

type Word = Stretch & { text: string; line: DiffLine };

const wordsOf = (lines: DiffLine[]): Word[] =>
  lines.flatMap((line) =>
    Array.from(shownText(line).matchAll(WORDS), ({ 0: text, index }) => ({
      text,
      line,
      from: index,
      to: index + text.length,
    })),
  );

function compare({ removed, added }: Replacement): void {
  const [old, now] = [wordsOf(removed), wordsOf(added)];
  const texts = (words: Word[]): string[] => words.map(({ text }) => text);
  const changed = new Map([...removed, ...added].map((line): [DiffLine, Word[]] => [line, []]));
  let [inOld, inNow] = [0, 0];
  for (const part of diffArrays(texts(old), texts(now), { maxEditLength: MOST_EDITS }) ?? []) {
    const words = part.added
      ? now.slice(inNow, inNow + part.count)
      : part.removed
        ? old.slice(inOld, inOld + part.count)
        : [];
    for (const word of words) changed.get(word.line)?.push(word);
    if (!part.added) inOld += part.count;
    if (!part.removed) inNow += part.count;
  }
  for (const [line, words] of changed)
    known.set(line, stretchesOf(shownText(line), words, removed.length === added.length));
}

/** Changed words with only spaces between them are one stretch. Spaces alone count only between a pair of lines. */
function stretchesOf(text: string, words: Word[], isPair: boolean): Stretch[] {
  const letters = (part: string): number => part.replace(/<U\+\w{4}>|[^\p{L}\p{N}]/gu, '').length;
  const lost = letters(words.map((word) => word.text).join(''));
  if (lost > letters(text) * (1 - LEAST_KEPT)) return [];
  const stretches: Stretch[] = [];
  for (const { from, to } of words.filter((word) => isPair || word.text.trim())) {
    const last = stretches.at(-1);
    if (last && !text.slice(last.to, from).trim()) last.to = to;
    else stretches.push({ from, to });
  }
  return stretches;
}
