import { shortSha } from '../../core/text.ts';
import { readable } from '../text/wrap.ts';
import { type DiffLine, isCode, SIGNS } from './patch.ts';
import type { Comment, Subject } from './state.ts';

const AROUND = 2;
const MOST_CHARACTERS = 300;
const MOST_QUOTED = 30;

const signed = ({ kind, text }: DiffLine): string =>
  SIGNS[kind] + text.slice(0, MOST_CHARACTERS).replace(/\p{Cs}$/u, '');

/** A line that one diff adds is an unchanged one in the next. */
const isLine = (line: DiffLine | undefined, quoted: string): boolean =>
  line !== undefined &&
  (line.kind === 'removed') === (quoted[0] === '-') &&
  line.text.startsWith(quoted.slice(1)) &&
  signed(line).length === quoted.length;

const wasRemoved = (lines: string[]): boolean => lines.every((line) => line[0] === '-');

/** The lines `first` to `last` of a file's diff. */
export function linesOf(
  all: DiffLine[],
  first: number,
  last: number,
): Omit<Subject, 'path' | 'sha' | 'uncommitted'> {
  const chosen = all.slice(first, last + 1).filter(isCode);
  const kept = chosen.filter(({ kind }) => kind !== 'removed');
  const numbers = kept.length > 0 ? kept.map(({ now }) => now) : chosen.map(({ old }) => old);
  return {
    lines: chosen.map(signed),
    from: numbers[0] ?? 0,
    to: numbers.at(-1) ?? 0,
    before: all
      .slice(Math.max(0, first - AROUND), first)
      .filter(isCode)
      .map(signed),
    after: all
      .slice(last + 1, last + 1 + AROUND)
      .filter(isCode)
      .map(signed),
  };
}

/**
 * Finds a comment's lines in a diff that may have moved on: by their text, then by their neighbours, then by
 * distance. A lone brace among strangers is not taken for the one that was meant.
 */
export function locate(subject: Subject, all: DiffLine[]): DiffLine[] | null {
  const { lines, before, after, from } = subject;
  const code = all.filter(isCode);
  const found = code.flatMap((line, at) => {
    if (!lines.every((quoted, offset) => isLine(code[at + offset], quoted))) return [];
    const neighbours = [
      ...before.filter((quoted, offset) => isLine(code[at - before.length + offset], quoted)),
      ...after.filter((quoted, offset) => isLine(code[at + lines.length + offset], quoted)),
    ];
    const distance = Math.abs((wasRemoved(lines) ? line.old : line.now) - from);
    const sure = neighbours.length === before.length + after.length || neighbours.some(hasWords);
    return { at, neighbours: neighbours.length, distance, sure };
  });
  const likely = found.length === 1 && lines.some(hasWords) ? found : found.filter(({ sure }) => sure);
  const [best] = likely.sort((a, b) => b.neighbours - a.neighbours || a.distance - b.distance);
  return best ? code.slice(best.at, best.at + lines.length) : null;
}

const hasWords = (line: string): boolean => /[\p{L}\p{N}]/u.test(line);

/** `src/cart.ts:12-14 at 3f2a9c1`. */
export function whereIs({ path, lines, from, to, sha, uncommitted }: Subject): string {
  const range = from === to ? `${from}` : `${from}-${to}`;
  const place = lines.length === 0 ? '' : `:${range}${wasRemoved(lines) ? ' (removed)' : ''}`;
  return `${readable(path)}${place}${uncommitted ? ', uncommitted, after' : ' at'} ${shortSha(sha)}`;
}

/** Of a long range, both ends. */
export function quoteOf({ lines }: Subject, most = MOST_QUOTED): string[] {
  if (lines.length <= most) return lines.map(readable);
  const gap = ` … ${lines.length - most + 1} more lines`;
  return [...lines.slice(0, most - 2), gap, ...lines.slice(-1)].map(readable);
}

/** It opens with a word of ours, since an agent's CLI takes a leading `/` or `!` as a command. */
export const asMessage = (comment: Comment): string =>
  [`On ${whereIs(comment)}:`, ...quoteOf(comment).map((line) => `> ${line}`), comment.text].join('\n');

export const isShown = ({ deletedAt }: Comment): boolean => deletedAt === null;

export const isReady = (comment: Comment): boolean => isShown(comment) && comment.text !== '';
