import { criteriaIn } from '../core/prose/criteria.ts';
import { type Line, linesOf } from '../core/prose/lines.ts';
import { titled, written } from './prose.ts';
import type { Source } from './source.ts';

export type Part = { text: string; criteria: string[] };

/** A spec's numbered sections, whose headings give the number, and the `rest` of it. */
export function splitSpec(markdown: string, numbered: RegExp): { parts: Map<string, Part>; rest: string } {
  const sections = new Map<string, Line[]>();
  const rest: Line[] = [];
  let open: { level: number; lines: Line[] } | undefined;
  for (const line of linesOf(markdown)) {
    if (line.kind === 'heading' && (!open || line.level <= open.level)) {
      const number = numbered.exec(line.text)?.[1];
      open = number === undefined ? undefined : { level: line.level, lines: sections.get(number) ?? [] };
      if (open) sections.set(number ?? '', open.lines);
    }
    (open?.lines ?? rest).push(line);
  }
  const parts = [...sections].map(
    ([number, lines]) => [number, { text: written(lines), criteria: criteriaOf(lines) }] as const,
  );
  return { parts: new Map(parts), rest: written(rest) };
}

/** A spec in another language has another title over its criteria, but they are still its numbered list. */
function criteriaOf(lines: Line[]): string[] {
  const found = criteriaIn(lines);
  const first = lines.findIndex(({ raw }) => /^1\.\s/.test(raw));
  if (found.length > 0 || first < 0) return found;
  return criteriaIn([...linesOf('# Acceptance criteria'), ...lines.slice(first)]);
}

/** A builder's worktree has only what is committed, so the documents go into its prompt. */
export const documentsBeside = ({ beside }: Source, names: string[]): string[] =>
  names.map((name) => titled(`The plan's ${name}`, beside(name)));
