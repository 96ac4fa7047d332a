import { isStep, opensScenario } from './gherkin.ts';
import type { Line } from './lines.ts';

/** `rest` is what follows the title on its own line, as in `Next action: run the tests`. */
export type Title = { title: string; rank: number; rest: string };

// Ranks 1 to 6 are Markdown's own levels. People also head a section in bold, or with a label.
const BOLD = 7;
const LABEL = 8;
export const MENTION = 9;

type Wanted = { opens(title: Title): boolean; ends(title: Title): boolean };

/** The lines under each wanted title, up to the next of its rank or above, or one that `ends` it. */
export function sectionsOf(lines: Line[], { opens, ends }: Wanted): Line[][] {
  const bodies: Line[][] = [];
  let open: { rank: number; body: Line[]; empty: boolean } | null = null;
  for (const line of lines) {
    const title = titleIn(line);
    if (title && opens(title)) {
      const { rest, rank } = title;
      const first: Line = { ...line, kind: rest ? 'text' : 'blank', raw: rest, text: rest, depth: 0 };
      open = { rank: Math.min(rank, LABEL), body: [first], empty: !rest };
      bodies.push(open.body);
    } else if (open && title && (ends(title) || outranks(title, open))) open = null;
    else if (open && !(open.body.length === 1 && /^(=+|-+)$/.test(line.raw))) {
      open.body.push(line);
      open.empty &&= line.kind === 'blank';
    }
  }
  return bodies;
}

/** A label straight after a label, such as `All of these hold:`, only introduces the text. */
const outranks = ({ rank }: Title, open: { rank: number; empty: boolean }): boolean =>
  rank <= open.rank && !(open.empty && rank >= BOLD);

export function titleIn({ kind, text, level, indent, depth, opensItem }: Line): Title | null {
  // An indented line in a list continues its item.
  const mayBe = kind === 'text' && !opensItem && indent < (depth > 0 ? 1 : 4);
  if (kind !== 'heading' && (!mayBe || isStep(text) || opensScenario(text))) return null;
  const hashes = (kind === 'text' && /^(#{1,6})\s*(?=\p{L})/u.exec(text)) || null;
  const words = text.slice(hashes?.[0].length ?? 0);
  const [, label = words, rest = ''] = /^([^:]{1,80}):(?:\*\*|__|\*|_)?(?:\s+(.*))?$/.exec(words) ?? [];
  const ranked = (rank: number): Title => ({ title: normalised(label), rank, rest });
  if (level || hashes) return ranked(level || (hashes?.[1]?.length ?? 1));
  if (/^(\*\*|__)[^*_]+\1(?: \(.{0,80}\))?:?$/.test(words)) return ranked(BOLD);
  const isLabel = !rest && indent === 0 && (label !== words || /^[A-Z][A-Z ]{2,40}$/.test(words));
  return ranked(isLabel ? LABEL : MENTION);
}

/** A title without its numbering, emphasis, emoji and remark in brackets. */
export const normalised = (title: string): string =>
  title
    .slice(0, 120)
    .toLowerCase()
    .replace(/\(.*\)/, '')
    .replace(/\P{L}+/gu, ' ')
    .trim();
