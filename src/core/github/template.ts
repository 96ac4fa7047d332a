import { fenced, section } from '../prompts/parts.ts';

/** The paragraphs of a pull request, by the kind of heading that they belong under. */
type Parts = { description: string; issues: string[]; evidence: string };

type Section = { heading: string; title: string; body: string };

const COMMENT = /<!--[\s\S]*?(?:-->|(?![\s\S]))/g;
/** An example such as "Fixes #123" would close that issue. */
const CLOSING =
  /^.*\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[*_: \t]*[([<]?(?:#|GH-|https?:\S+\/issues\/).*$\n?/gim;
const FENCE_OR_HEADING = /^(`{3,}|~{3,})[\s\S]*?^\1|^(?:#{1,6}[ \t]+\S.*|\*\*[^*\n]+\*\*:?)[ \t]*$/gm;
const BOX = /^ *[-*+] \[[ x]\] .*\n?/gim;
const NO_PROSE = /\b(checklist|type|kind|screenshots?)\b/i;
const ABOUT = {
  description: /\b(descri|summary|what|overview|chang|purpose|motivation)/i,
  issues: /\b(issues?|tickets?|related)\b/i,
  evidence: /\b(test|verif|evidence|validat)/i,
};

/**
 * A repository's template with each part under its heading. The builder's own sections take the place of the
 * template's; a box that it did not tick stays empty.
 */
export function fillTemplate(template: string | null, { description, issues, evidence }: Parts): string {
  if (!template) return joined([description, ...issues, evidence]);
  const blank = withoutComments(template.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')).replace(
    CLOSING,
    '',
  );
  const [preamble, ...sections] = sectionsOf(blank);
  const [opening, ...written] = sectionsOf(description);
  for (const own of written) {
    const asked = sections.find(({ title }) => title === own.title);
    if (asked) asked.body = own.body;
    else sections.push(own);
  }
  const under = (kind: keyof Parts, ...taken: (Section | undefined)[]) =>
    sections.find(
      (each) => ABOUT[kind].test(each.title) && !NO_PROSE.test(each.title) && !taken.includes(each),
    );
  // "What was tested?" asks for no summary.
  const tested = under('evidence');
  const linked = under('issues', tested);
  const about = under('description', tested, linked);
  // The template's prose under a heading only asks for what now stands there.
  const left = ({ title, body }: Section): string =>
    written.some((own) => own.title === title) ? body : (body.match(BOX) ?? []).join('').trim();
  if (about && opening.body) about.body = joined([opening.body, left(about)]);
  if (linked && issues.length > 0) linked.body = joined([left(linked), ...issues]);
  if (tested) tested.body = joined([left(tested), evidence]);
  // A builder that kept the template's opening has it in its own.
  const isKept = opening.body.includes(preamble.body);
  return joined([
    about ? '' : opening.body,
    isKept ? '' : preamble.body,
    ...sections.flatMap(({ heading, body }) => [heading, body]),
    ...(linked ? [] : issues),
    tested ? '' : evidence,
  ]);
}

/** For a builder's prompt. */
export const templateSection = (template: string | null): string | null =>
  section(
    'The pull request',
    template &&
      `Your description becomes that of a pull request. Write it under the headings of the repository's template, and tick only boxes that are true. Leave out issue numbers and check results, which are added for you.\n\n${fenced(template, 'markdown')}`,
  );

export const withoutComments = (text: string): string => text.replace(COMMENT, '');

/** Of a description that follows a template, what suits a commit: its first prose, with no headings or boxes. */
export const proseOf = (description: string): string =>
  sectionsOf(withoutComments(description))
    .map(({ body }) => body.replace(BOX, '').trim())
    .find(Boolean) ?? '';

/** The first is what comes before any heading. */
function sectionsOf(text: string): [Section, ...Section[]] {
  const headings = [...text.matchAll(FENCE_OR_HEADING)].filter(([, fence]) => !fence);
  const sections = headings.map(({ 0: heading, index }, at) => ({
    heading,
    title: heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim(),
    body: text.slice(index + heading.length, headings[at + 1]?.index).trim(),
  }));
  return [{ heading: '', title: '', body: text.slice(0, headings[0]?.index).trim() }, ...sections];
}

const joined = (paragraphs: string[]): string => paragraphs.filter(Boolean).join('\n\n');
