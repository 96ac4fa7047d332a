type Line = { text: string; fenced: boolean };
/** `rest` is what follows the title on its own line, as in `Next action: run the tests`. */
type Heading = { title: string; rank: number; rest: string; height: number };

// Ranks 1 to 6 are Markdown's own levels. People also head a section in bold, or with a label.
const BOLD = 7;
const LABEL = 8;
const MENTION = 9;

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
const ITEM =
  /^(\s*)(?:(?:[-*+•]|\(?\d{1,3}[.)]|\(?[a-z]\)|A?C-?\d{1,3}[.:)])(?:\s+|$)|(?=\[[ xX]\]\s))(?:\[[ xX]?\](?:\s+|$))?/;

/** Lists under these titles are no criteria, however modestly the title is written. */
const AFTER_CRITERIA = [
  'out of scope',
  'non-goals',
  'notes',
  'note',
  'verification',
  'references',
  'context',
];

/**
 * The text under the first heading with this title, in any case, level or style; `null` if there is
 * none. It runs to the next heading of its rank or above, or with one of the `siblings` as its title.
 */
export function section(markdown: string, title: string, siblings: string[] = []): string | null {
  const [body] = bodiesOf(linesOf(markdown), title, siblings, false);
  return body
    ? body
        .map(({ text }) => text)
        .join('\n')
        .trim()
    : null;
}

/** The list under "Acceptance criteria": one line for each item, with its nested details. */
export function acceptanceCriteria(markdown: string, siblings: string[] = []): string[] {
  return bodiesOf(linesOf(markdown), 'acceptance criteria', [...AFTER_CRITERIA, ...siblings], true).flatMap(
    itemsOf,
  );
}

/** The lines without HTML comments, in which templates keep their hints. */
function linesOf(markdown: string): Line[] {
  const lines: Line[] = [];
  let fence = '';
  let commented = false;
  for (let text of markdown.replace(/^\uFEFF/, '').split(/\r\n?|\n/)) {
    if (!fence && (commented || text.trimStart().startsWith('<!--'))) {
      const end = text.indexOf('-->');
      commented = end < 0;
      text = commented ? '' : text.slice(end + 3);
    }
    const mark = FENCE.exec(text)?.[1] ?? '';
    lines.push({ text: text.trimEnd(), fenced: Boolean(fence || mark) });
    if (!fence) fence = mark;
    else if (mark.startsWith(fence) && text.trim() === mark) fence = '';
  }
  return lines;
}

/** With `skipRemarks`, a line such as `Note: …` between two items does not start a section of notes. */
function bodiesOf(lines: Line[], title: string, siblings: string[], skipRemarks: boolean): Line[][] {
  const wanted = normalised(title);
  const enders = new Set(siblings.map(normalised));
  const bodies: Line[][] = [];
  let open: { rank: number; body: Line[]; empty: boolean } | null = null;
  for (let at = 0; at < lines.length; at++) {
    const heading = headingAt(lines, at);
    if (heading?.title === wanted) {
      open = { rank: Math.min(heading.rank, LABEL), body: [], empty: !heading.rest };
      open.body.push({ text: heading.rest, fenced: false });
      bodies.push(open.body);
      at += heading.height - 1;
    } else if (open && heading && (enders.has(heading.title) || outranks(heading, open))) {
      if (!(skipRemarks && heading.rank === MENTION && heading.rest)) open = null;
    } else if (open) {
      const line = lines[at] as Line;
      open.body.push(line);
      open.empty &&= !line.text;
    }
  }
  return bodies;
}

/** A label straight after a label, such as `All of these hold:`, only introduces the text. */
const outranks = (heading: Heading, open: { rank: number; empty: boolean }): boolean =>
  heading.rank <= open.rank && !(open.empty && heading.rank >= BOLD);

function headingAt(lines: Line[], at: number): Heading | null {
  const { text, fenced } = lines[at] as Line;
  if (fenced || !text || /^( {4}|\t)/.test(text)) return null;
  const hashes = /^ *(#{1,6})(?:\s+|(?=\p{L}))/u.exec(text);
  const words = text.slice(hashes?.[0].length ?? 0).trim();
  const [, label = words, rest = ''] = /^([^:]{1,80}):(?:\*\*|__|\*|_)?(?:\s+(.*))?$/.exec(words) ?? [];
  const heading = (rank: number, height = 1): Heading => ({ title: normalised(label), rank, rest, height });
  if (hashes) return heading(hashes[1]?.length ?? 1);
  if (ITEM.test(text) || RULE.test(text)) return null;
  // A line that hangs from a list item continues it.
  const above = lines[at - 1]?.text ?? '';
  if (above && /^\s/.test(text) && (ITEM.test(above) || /^\s/.test(above))) return null;
  const underline = /^ {0,3}(={3,}|-{3,})$/.exec(lines[at + 1]?.text ?? '')?.[1];
  if (underline && !ITEM.test(above)) return heading(underline.startsWith('=') ? 1 : 2, 2);
  if (/^(\*\*|__)[^*_]+\1:?$/.test(words)) return heading(BOLD);
  if (!rest && !/^\s/.test(text) && (label !== words || /^[A-Z][A-Z ]{2,40}$/.test(words)))
    return heading(LABEL);
  return heading(MENTION);
}

/** A title without its numbering, emphasis, emoji and remark in brackets. */
const normalised = (title: string): string =>
  title
    .slice(0, 120)
    .toLowerCase()
    .replace(/\(.*\)/, '')
    .replace(/\P{L}+/gu, ' ')
    .trim();

function itemsOf(body: Line[]): string[] {
  const items: string[][] = [];
  let item: { parts: string[]; indent: number } | null = null;
  let afterGap = false;
  for (const { text, fenced } of body) {
    const indent = (/^\s*/.exec(text)?.[0] ?? '').replaceAll('\t', '    ').length;
    const marker = fenced || RULE.test(text) ? undefined : ITEM.exec(text)?.[0];
    const words = text.slice(marker?.length ?? 0).trim();
    const nested: boolean = item !== null && indent >= item.indent + 2;
    if (marker !== undefined && !nested) {
      item = { parts: [words], indent };
      items.push(item.parts);
    } else if (item && text) {
      const wrapped =
        !afterGap && !fenced && !RULE.test(text) && !/^(#{1,6} |\*\*.*\*\*:?$|[^:]{1,40}:$)/.test(text);
      if (!nested && !wrapped) item = null;
      else if (marker !== undefined)
        item.parts.push(/[:;,.]$/.test(item.parts.at(-1) ?? '') ? ' ' : '; ', words);
      else if (!(fenced && FENCE.test(text))) item.parts.push(' ', words);
    }
    afterGap = !text;
  }
  return items.map((parts) => parts.join('').trim()).filter(Boolean);
}
