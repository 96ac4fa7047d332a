import { list } from '../prompts/parts.ts';
import type { TestChanges } from '../records.ts';
import type { Unit } from '../state.ts';
import { oneLine } from '../text.ts';

const MOST_LISTED = 200;

/** The builder's reason for these changes. That of an earlier head stands for what it covered then. */
export function accountFor({ head, explained }: Unit, changes: string[]): TestChanges | undefined {
  const listed = changes.slice(0, MOST_LISTED);
  const isCovered =
    explained &&
    changes.length <= explained.count &&
    listed.every((each) => explained.changes.includes(each));
  const reason = head?.testsChanged ?? (isCovered ? explained.reason : undefined);
  return changes.length > 0 && reason ? { changes: listed, count: changes.length, reason } : undefined;
}

export const unexplained = (changes: string[]): string =>
  `it changes the tests of BASE and gives no reason: ${oneLine(changes.slice(0, 3).join('; '), 220)}

${list(changes.slice(0, MOST_LISTED))}

The tests have to run and pass as BASE has them. Only if the task itself calls for this, say why, for the reviewer to judge: "$PANEFLEET" done --tests-changed "WHY"`;

/** The reason, then each change: what heads whatever a reviewer or a person judges the work by. */
export const testChangeLines = ({ changes, count, reason }: TestChanges): string[] => [
  `The tests of BASE are changed. The builder's reason: ${oneLine(reason)}`,
  ...changes,
  ...(count > changes.length ? [`and ${count - changes.length} more`] : []),
];
