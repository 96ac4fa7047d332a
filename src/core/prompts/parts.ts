import type { Criterion } from '../records.ts';
import type { Unit } from '../state.ts';

/** What a prompt is made from, besides the unit. */
export type PromptFacts = {
  /** The user's prompt, byte for byte. */
  task: string;
  checks: string[];
  /** The command guard's rules, as a list. */
  rules: string;
};

export const join = (...parts: (string | false | null | undefined)[]): string =>
  `${parts.filter(Boolean).join('\n\n')}\n`;

export const section = (title: string, body: string | false | null | undefined): string | null =>
  body ? `## ${title}\n\n${body}` : null;

export const list = (items: string[]): string =>
  items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');

/** A fence longer than any run of backticks inside, so that the text cannot end it. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export const criteriaList = (criteria: Criterion[]): string =>
  list(
    criteria.map(({ id, text, from }) => `${id}: ${text}${from ? ` (taken over from ${from.unit})` : ''}`),
  );

/** What has been settled about the task since it was written. */
export const settled = ({ answers, replies, triage }: Unit): (string | null)[] => [
  section('Reproduction, from triage', triage?.evidence),
  section(
    'Questions answered',
    list(answers.map(({ question, answer }) => `Question: ${question}\nAnswer: ${answer}`)),
  ),
  section('What the person has asked for since, which outranks the task', list(replies)),
];

export const conduct = (rules: string): string =>
  `${rules}
- Never touch production secrets or data.
- If you need a person's decision, run \`"$PANEFLEET" ask "QUESTION"\`, with \`--option "TEXT"\` for each choice. It waits, and prints the answer. If it is cut off, run it again.
- If the work should not go on, run \`"$PANEFLEET" park --class CLASS --why "TEXT"\`. The classes: needs-human, refuted, duplicate, externally-resolved, externally-covered, out-of-scope.
- Do not end your turn before you have reported. Your report closes your pane.`;
