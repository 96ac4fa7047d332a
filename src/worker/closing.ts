import { claimedIssues } from '../core/github/closing.ts';
import { shortSha } from '../core/text.ts';
import { messagesOf } from '../git/messages.ts';
import { commitsAmong } from '../git/packs.ts';
import type { Brief } from '../protocol/attempt-folder.ts';

/** For a builder that delegates. It can reword a commit only until that is pushed, so it is told now. */
export async function closingFaults({ checkout, closes }: Brief): Promise<string[]> {
  if (!closes) return [];
  const { issue, tracker, published } = closes;
  // A host has only the commits that its work needs.
  return (await messagesOf(checkout, 'HEAD', await commitsAmong(checkout, published)))
    .filter(({ text }) => claimedIssues({ title: '', body: text }, tracker).includes(issue))
    .map(
      ({ sha }) =>
        `the message of ${shortSha(sha)} would close #${issue} while some are delegated. Reword it to "Part of #${issue}"`,
    );
}
