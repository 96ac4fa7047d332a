import type { Unit } from './state.ts';
import { oneLine, plainText } from './text.ts';

// Each gives the wordings of one commit, the best first, for the repository's commit-msg hook to choose from.

/** `own` are the messages of the unit's commits, oldest first, which have passed that hook once. */
export type Wording = { as: 'merge' | 'squash'; body: string; own: string[]; coAuthors?: string[] };

export function unitMessages(unit: Unit, { as, body, own, coAuthors = [] }: Wording): string[] {
  const subjects = own.map(subjectOf);
  const title = oneLine(unit.head?.title ?? '');
  // A builder that proposed none has a commit's subject for its title, and that commit says it better.
  const proposed = title && !subjects.includes(title) ? [`${title}\n\n${plainText(body)}`, title] : [];
  const all =
    own.length > 1 ? `${subjects[0]}\n\n${subjects.map((subject) => `* ${subject}`).join('\n')}` : own[0];
  const usual = as === 'merge' ? `Merge ${unit.id}: ${unit.task.title}` : (all ?? unit.task.title);
  const trailers = coAuthors.map((author) => `Co-authored-by: ${author}`).join('\n');
  return [...proposed, usual, ...subjects.slice(0, 1), `chore: merge ${unit.id}`].map((message) =>
    `${message.trim()}\n\n${trailers}`.trim(),
  );
}

export const mergeMessages = (from: string, into: string): string[] => [
  `Merge ${from} into ${into}`,
  `Merge branch '${from}' into ${into}`,
  `chore: merge ${from} into ${into}`,
];

export const copyMessages = (message: string): string[] => [
  message,
  subjectOf(message),
  `chore: ${subjectOf(message).replace(/^./, (letter) => letter.toLowerCase())}`,
];

const subjectOf = (message: string): string => message.trim().split('\n', 1)[0] ?? '';
