import { join } from 'node:path';
import { loadLate } from '../heap.ts';
import { type DiffLine, isCode } from './patch.ts';
import type { DiffFile } from './state.ts';
import type { colour, Tint } from './syntax/main.ts';
import { shownText } from './words.ts';

let syntax: { colour: typeof colour } | undefined;
let loading: Promise<void> | undefined;

/** The grammars are a bundle of their own, which a dashboard that opens no diff never reads. Without it, text is plain. */
export function loadColours(): Promise<void> {
  if (process.env.NO_COLOR) return Promise.resolve();
  loading ??= new Promise((resolve) => setImmediate(resolve))
    .then(() => {
      syntax = loadLate(join(import.meta.dirname, 'syntax.cjs'));
    })
    .catch(() => {});
  return loading;
}

/** A hunk is coloured in blocks of this many lines, each when it first comes into view. */
const BLOCK = 60;
/** A block is read from this far back, so that it seldom begins inside a comment or a string. */
const LEAD_IN = 20;
const MOST_CHARACTERS = 1000;

const known = new WeakMap<DiffLine, Tint[]>();

export function coloursOf({ path, lines }: DiffFile, index: number): Tint[] {
  const line = lines?.[index];
  if (!syntax || !lines || !line) return [];
  if (!known.has(line)) {
    const start = index - ((index - line.hunk) % BLOCK);
    const otherSide = line.kind === 'removed' ? 'added' : 'removed';
    const isRead = (other: DiffLine): boolean =>
      other.hunk === line.hunk && other.kind !== otherSide && isCode(other);
    const leadIn = lines.slice(Math.max(0, start - LEAD_IN), start).filter(isRead);
    const block = lines.slice(start, start + BLOCK).filter(isRead);
    const read = [...leadIn, ...block];
    const texts = read.map((one) => (one.text.length > MOST_CHARACTERS ? '' : shownText(one)));
    const tints = syntax.colour(path, texts, (read[0]?.now ?? 0) > 1).slice(leadIn.length);
    for (const [at, one] of block.entries()) if (!known.has(one)) known.set(one, tints[at] ?? []);
  }
  return known.get(line) ?? [];
}
