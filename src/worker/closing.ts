import { modeOf } from '../core/delivery/modes.ts';
import { claimedIssues } from '../core/github/closing.ts';
import type { Run, Unit } from '../core/state.ts';
import { shortSha } from '../core/text.ts';
import { messagesOf } from '../git/messages.ts';

/** For a builder that delegates. It can reword a commit only until that is pushed, so it is told now. */
export async function closingFaults(run: Run, unit: Unit, checkout: string): Promise<string[]> {
  const { issue, pull } = unit.github;
  if (issue === null || !modeOf(run).opensPulls) return [];
  const published = [run.baseSha, unit.startSha, pull?.pushed].flatMap((sha) => sha ?? []);
  return (await messagesOf(checkout, 'HEAD', published))
    .filter(({ text }) => claimedIssues({ title: '', body: text }, run.github.tracker ?? '').includes(issue))
    .map(
      ({ sha }) =>
        `the message of ${shortSha(sha)} would close #${issue} while some are delegated. Reword it to "Part of #${issue}"`,
    );
}
