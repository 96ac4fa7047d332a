import type { Pull as Recorded } from '../../core/delivery/records.ts';
import { claimedIssues } from '../../core/github/closing.ts';
import { issuesAtStake } from '../../core/github/debts.ts';
import { reworded } from '../../core/github/description.ts';
import { waitsForYes } from '../../core/github/posts.ts';
import type { Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { messagesOf } from '../../git/messages.ts';
import { describePull, type Pull } from '../../github/pulls.ts';
import type { Visit } from './visit.ts';

/** A repair may reword, delegate or change tests, and a taker may merge, after the pull request was opened. */
export async function keepDescriptionTrue(
  { github, store }: Visit,
  unit: Unit,
  record: Recorded,
  pull: Pull,
): Promise<void> {
  if (waitsForYes(store.run)) return;
  const { title, body, worded } = reworded(store.run, unit, record, pull);
  const words = { ...(title !== pull.title && { title }), ...(body !== pull.body && { body }) };
  if (Object.keys(words).length > 0) await describePull(github, record.repository, pull.number, words);
  store.feed({ type: 'github/reworded', unit: unit.id, worded });
}

/** GitHub closes issues by the words of merged commits too, and those that are pushed cannot be reworded. */
export async function earlyClosing(
  { paths, store: { run } }: Visit,
  unit: Unit,
  sha: string,
): Promise<string | null> {
  const open = issuesAtStake(run, unit).flatMap(({ issue, closes }) => (closes ? [] : issue));
  for (const commit of open.length > 0 ? await messagesOf(paths.root, sha, [run.baseSha]) : []) {
    const claimed = claimedIssues({ title: '', body: commit.text }, run.github.tracker ?? '');
    const issue = open.find((each) => claimed.includes(each));
    if (issue !== undefined)
      return `the message of ${shortSha(commit.sha)} would close #${issue}, which has criteria that no merged unit meets. Unpark it once they are met, or merge it on GitHub with another message`;
  }
  return null;
}
