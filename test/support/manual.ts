import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fresh-clone.ts';

export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
].filter((page) => page.endsWith('.md'));

export const readPage = (page) => readFileSync(join(ROOT, page), 'utf8');

/** What stands under each `##` heading of a page, by its title. */
export const sectionsOf = (page) =>
  Object.fromEntries(
    readPage(page)
      .split(/^(?=## )/m)
      .slice(1)
      .map((text) => [text.slice(3, text.indexOf('\n')), text]),
  );

/** The fenced blocks and the tables of keys in some Markdown, in order. */
export const blocksIn = (text) =>
  [
    ...text.matchAll(
      /^```(\w*)(?: file=(\S+))?\n(.*?)^```$|^\| Press \| You see [^\n]*\n[^\n]*\n(.*?\n)$/gms,
    ),
  ].map(([whole, language, file, body, rows]) => ({
    kind: file ? 'file' : (language ?? 'keys'),
    file,
    body: body ?? rows,
    whole,
  }));

/** The shell examples of a page of the manual. */
export const examplesOn = (page) =>
  blocksIn(readPage(page)).flatMap(({ kind, whole }) => (kind === 'sh' ? whole : []));

/** A pattern for a quoted message or line of output, in which `…` stands for anything. */
export const patternOf = (quoted) =>
  new RegExp(
    quoted
      .split('…')
      .map((part) => part.trim().replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
      .filter(Boolean)
      .join('.*'),
  );
