import { criteriaIn } from './prose/criteria.ts';
import { linesOf, splitFrontMatter } from './prose/lines.ts';
import { normalised, sectionsOf } from './prose/sections.ts';

const TITLE_WITHIN = 20_000;

/**
 * The text under the first heading with this title, in any case, level or style; `null` if there is
 * none. It runs to the next heading of its rank or above, or with one of the `siblings` as its title.
 */
export function section(markdown: string, wanted: string, siblings: string[] = []): string | null {
  const opening = normalised(wanted);
  const enders = new Set(siblings.map(normalised));
  const [body] = sectionsOf(linesOf(markdown), {
    opens: ({ title }) => title === opening,
    ends: ({ title }) => enders.has(title),
  });
  return body
    ? body
        .map(({ raw }) => raw)
        .join('\n')
        .trim()
    : null;
}

/** What is under "Acceptance criteria" and its like: one line for each, with its nested details. */
export const acceptanceCriteria = (markdown: string, siblings: string[] = []): string[] =>
  criteriaIn(linesOf(markdown), siblings);

/** The title in a task's front matter, or else its first line that says something. */
export function titleOf(markdown: string): string {
  const opening = markdown.trimStart().slice(0, TITLE_WITHIN);
  const stated = /^title:[ \t]*(["']?)([^\s|>].*?)\1[ \t]*$/m.exec(
    splitFrontMatter(opening).front ?? '',
  )?.[2];
  const first = linesOf(opening).find(({ kind, text }) => text && kind !== 'layout' && kind !== 'fence');
  return stated ?? (first?.kind === 'heading' ? first.text : (first?.raw ?? opening).replace(/^[\s#]+/, ''));
}
