import hljs from 'highlight.js/lib/core';
import { LANGUAGES, languageOf } from './languages.ts';
import { openingFor } from './opening.ts';

/** Characters of a line, and their name in the palette. */
export type Tint = { from: number; to: number; style: string };

// Red and green are left to the diff itself.
const SCOPES = {
  dim: 'comment quote doctag',
  review: 'keyword selector-tag name template-tag',
  warn: 'string regexp char link',
  busy: 'number literal type built_in symbol bullet meta attribute class_',
  accent: 'function_ title section selector-class selector-id',
  '': 'subst',
};
const STYLES = new Map(
  Object.entries(SCOPES).flatMap(([style, scopes]) => scopes.split(' ').map((scope) => [scope, style])),
);

/** In these, a key is what stands out. In code, every property would. */
const DATA = ['json', 'yaml', 'ini'];

/** The colours of each line. `midway` says that the lines do not begin their file. */
export function colour(path: string, lines: string[], midway: boolean): Tint[][] {
  const language = languageOf(path);
  if (!language) return [];
  if (hljs.listLanguages().length === 0)
    for (const [name, [grammar]] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, grammar);
  const opening = midway ? openingFor(language, lines) : '';
  const { value } = hljs.highlight([opening, ...lines].join('\n'), { language, ignoreIllegals: true });
  return tintsOf(value, DATA.includes(language)).slice(1);
}

/** The library's one public output is HTML: nested spans, and text with five characters escaped. */
function tintsOf(html: string, isData: boolean): Tint[][] {
  let line: Tint[] = [];
  const lines = [line];
  const open: string[] = [];
  let from = 0;
  for (const [piece, classes] of html.matchAll(/<span class="([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    const style = open.at(-1) ?? '';
    if (classes !== undefined) {
      const scopes = classes.replace('hljs-', '').split(' ').reverse();
      const own =
        isData && scopes[0] === 'attr'
          ? 'accent'
          : scopes.map((scope) => STYLES.get(scope)).find((found) => found !== undefined);
      open.push(own ?? style);
    } else if (piece === '</span>') open.pop();
    else if (piece === '\n') {
      [line, from] = [[], 0];
      lines.push(line);
    } else {
      const to = from + piece.replace(/&[^;]+;/g, '&').length;
      if (style) line.push({ from, to, style });
      from = to;
    }
  }
  return lines;
}
