import MarkdownIt from 'markdown-it';
import { plainText } from '../text.ts';

/** A line of Markdown, with what the parser made of it. */
export type Line = {
  /** From 1. */
  number: number;
  kind: 'blank' | 'text' | 'heading' | 'fence' | 'code' | 'row' | 'layout';
  /** As it is written, but for comments. */
  raw: string;
  /** Without the marks of its heading, quote or item, and the item's box. */
  text: string;
  indent: number;
  /** A heading's level. */
  level: number;
  /** How many list items it lies in. */
  depth: number;
  opensItem: boolean;
  /** What is in its item's checkbox. */
  box: string | null;
};

/** People also begin an item in ways that Markdown does not know, or where it does not allow one. */
const MARKER = /^(?:(?:[-*+•]|\(?\d{1,3}[.)]|\(?[a-z]\)|A?C-?\d{1,3}[.:)])(?:\s+|$)|(?=\[[ xX]\]\s))/;
const BOX = /^\[([ xX~/-]?)\](?:\\?\*)?(?:\s+|$)/;
const FRONT_MATTER = /^\s*---[ \t]*\n(?=\s*(?:\{|#.*\n[\w-]+:|[\w-]+:))(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/s;

let parser: ReturnType<typeof MarkdownIt> | undefined;

/** Every line. Front matter and comments, in which templates keep their hints, are blank. */
export function linesOf(markdown: string): Line[] {
  const { body } = splitFrontMatter(markdown);
  const lines = body.split('\n').map(plainLine);
  // A list that is indented too far is more likely than code with no fence.
  parser ??= MarkdownIt({ html: true }).disable(['inline', 'code', 'reference']);
  let depth = 0;
  let level = 0;
  for (const { type, tag, map, content, nesting, markup } of parser.parse(body, {})) {
    const own = map && type in MARKS ? lines.slice(map[0], map[1]) : [];
    if (tag === 'li') depth += nesting;
    if (tag === 'li' && map) Object.assign(lines[map[0]] ?? {}, { opensItem: true, text: '' });
    if (type.startsWith('heading_')) level = nesting > 0 ? Number(tag.slice(1)) : 0;
    if (type === 'heading_open' && !markup.startsWith('#')) mark(lines[(map?.[1] ?? 0) - 1], 'layout');
    for (const line of own) line.depth = depth;
    MARKS[type]?.(own, content, level);
  }
  for (const line of lines) if (line.kind === 'text') readItem(line);
  return lines;
}

/** `body` has as many lines as the whole. Colour codes and the like are taken out. */
export function splitFrontMatter(markdown: string): { front: string | null; body: string } {
  const text = plainText(markdown).replace(/^\uFEFF/, '');
  const [whole = '', front = null] = FRONT_MATTER.exec(text) ?? [];
  return { front, body: whole.replace(/[^\n]+/g, '') + text.slice(whole.length) };
}

/** Whether a line belongs to the item that `first` opens. Two spaces are enough, whatever its marker's width. */
export const isInside = (line: Line, first: Line): boolean =>
  line.indent >= first.indent + 2 || (first.depth > 0 && line.depth >= first.depth + Number(line.opensItem));

const MARKS: Record<string, (own: Line[], content: string, level: number) => void> = {
  inline(own, content, level) {
    const texts = content.split('\n');
    for (const [at, line] of own.entries()) line.text = texts[at]?.trim() ?? line.text;
    if (level) Object.assign(own.at(-1) ?? {}, { kind: 'heading', level });
  },
  fence(own, content) {
    const length = content ? content.replace(/\n$/, '').split('\n').length : 0;
    for (const [at, line] of own.entries()) mark(line, at > 0 && at <= length ? 'code' : 'fence');
  },
  html_block(own) {
    const raws = own.map(({ raw }) => raw).join('\n');
    const kept = raws.replace(/<!--.*?(?:-->|$)/gs, (comment) => comment.replace(/[^\n]+/g, '')).split('\n');
    for (const [at, line] of own.entries()) {
      Object.assign(line, plainLine(kept[at] ?? '', line.number - 1), { depth: line.depth });
      if (/^<[^<>]*>$/.test(line.text)) mark(line, 'layout');
    }
  },
  hr: ([line]) => mark(line, 'layout'),
  table_open(own) {
    for (const [at, line] of own.entries()) mark(line, at < 2 ? 'layout' : 'row');
  },
};

function plainLine(written: string, index: number): Line {
  const raw = written.trimEnd();
  const text = raw.trimStart();
  const indent = raw.slice(0, raw.length - text.length).replaceAll('\t', '    ').length;
  const kind = text ? 'text' : 'blank';
  return { number: index + 1, kind, raw, text, indent, level: 0, depth: 0, opensItem: false, box: null };
}

function mark(line: Line | undefined, kind: Line['kind']): void {
  if (line) line.kind = kind;
}

function readItem(line: Line): void {
  const marker = line.opensItem ? '' : MARKER.exec(line.text)?.[0];
  if (marker === undefined) return;
  const rest = line.text.slice(marker.length);
  const box = BOX.exec(rest);
  Object.assign(line, { opensItem: true, box: box?.[1] ?? null, text: rest.slice(box?.[0].length ?? 0) });
}
