import { graphemes } from '../text/line.ts';

export type Field = {
  name: string;
  /** `one` takes one of its options. `many` takes several, and typing narrows them. */
  kind: 'line' | 'lines' | 'one' | 'many';
  text: string;
  /** An index into `text`. */
  cursor: number;
  options: string[];
  /** What each option means, shown for the one under the cursor. */
  notes: string[];
  /** The option under the cursor, among those on offer. */
  option: number;
  picked: string[];
  required: boolean;
  placeholder: string;
};

export const field = (name: string, kind: Field['kind'], given: Partial<Field> = {}): Field => ({
  name,
  kind,
  text: '',
  cursor: given.text?.length ?? 0,
  options: [],
  notes: [],
  option: 0,
  picked: [],
  required: false,
  placeholder: '',
  ...given,
});

export const offered = ({ options, text }: Field): string[] =>
  options.filter((option) => option.toLowerCase().includes(text.toLowerCase()));

/** Several options come one to a line. */
export function entered(from: Field): string {
  if (from.kind === 'one') return from.options[from.option] ?? '';
  if (from.kind === 'lines') return from.text;
  if (from.kind === 'line') return from.text.trim();
  // What was typed and not yet picked counts too, and is refused by name if it matches nothing.
  const typed = from.text ? [offered(from)[from.option] ?? from.text] : [];
  return [...new Set([...from.picked, ...typed])].join('\n');
}

export const listIn = (text: string, separator = '\n'): string[] =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

export function insert(into: Field, typed: string): Field {
  if (into.kind === 'one') return into;
  const lines = typed.replace(/\r\n?/g, '\n');
  const text = into.kind === 'lines' ? lines : lines.replace(/\n+$/, '').replaceAll('\n', ' ');
  return replace(into, into.cursor, into.cursor, text);
}

export function erase(from: Field, what: 'before' | 'after' | 'word' | 'line'): Field {
  const { cursor } = from;
  if (what === 'after') return replace(from, cursor, step(from, 1), '');
  if (what === 'before') return replace(from, step(from, -1), cursor, '');
  const start = lineStart(from.text, cursor);
  const kept = what === 'line' ? '' : from.text.slice(start, cursor).trimEnd();
  return replace(from, start + kept.lastIndexOf(' ') + 1, cursor, '');
}

export function moveAcross(within: Field, by: 1 | -1): Field {
  if (within.kind === 'line' || within.kind === 'lines') return { ...within, cursor: step(within, by) };
  const count = Math.max(1, offered(within).length);
  return { ...within, option: (within.option + by + count) % count };
}

export const moveToEdge = (within: Field, edge: 'start' | 'end'): Field => ({
  ...within,
  cursor: (edge === 'start' ? lineStart : lineEnd)(within.text, within.cursor),
});

/** `null` where the field has no line in that direction. */
export function moveByLine(within: Field, by: 1 | -1): Field | null {
  const { text, cursor } = within;
  const start = lineStart(text, cursor);
  const there = by < 0 ? start - 1 : lineEnd(text, cursor) + 1;
  if (there < 0 || there > text.length) return null;
  const column = graphemes(text.slice(start, cursor)).length;
  const from = lineStart(text, there);
  const before = graphemes(text.slice(from, lineEnd(text, there))).slice(0, column);
  return { ...within, cursor: from + before.join('').length };
}

export function togglePick(within: Field): Field {
  const option = offered(within)[within.option];
  if (option === undefined) return within;
  const others = within.picked.filter((picked) => picked !== option);
  const picked = others.length < within.picked.length ? others : [...others, option];
  return { ...within, picked, text: '', cursor: 0, option: within.options.indexOf(option) };
}

const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);

function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** The index one character away. No character is longer than the stretch that is looked at. */
function step({ text, cursor }: Field, by: 1 | -1): number {
  const near = graphemes(
    by < 0 ? text.slice(Math.max(0, cursor - 32), cursor) : text.slice(cursor, cursor + 32),
  );
  return cursor + by * (near.at(by < 0 ? -1 : 0)?.length ?? 0);
}

function replace(within: Field, from: number, to: number, text: string): Field {
  if (within.kind === 'one') return within;
  const changed = within.text.slice(0, from) + text + within.text.slice(to);
  return { ...within, text: changed, cursor: from + text.length, option: 0 };
}
