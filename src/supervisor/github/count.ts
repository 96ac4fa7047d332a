import type { Count } from '../../core/delivery/inputs.ts';
import { claimedIssues } from '../../core/github/closing.ts';
import { isSigned } from '../../core/github/description.ts';
import { serially } from '../../core/serially.ts';
import { claimsBesideText } from '../../github/claims.ts';
import { unlessMissing } from '../../github/fault.ts';
import { type Issue, issueEnd, listOpenIssues } from '../../github/issues.ts';
import { listOpenPulls, type PullSummary, readPull } from '../../github/pulls.ts';
import { sessionOf } from './session.ts';
import type { Visit } from './visit.ts';

export async function countAgain(visit: Visit, closes: number | null): Promise<void> {
  const { tracker, upstream } = visit.store.run.github;
  const repository = tracker ?? upstream;
  if (!repository) return;
  const tell = (count: Count) => visit.tell({ type: 'github/counted', count, closes });
  await withCount(visit, repository, tell, tracker !== null);
}

/** Enumerates the repository and hands that over, before any other count begins and could overtake it. */
export function withCount<Result>(
  visit: Visit,
  repository: string,
  use: (count: Count, issues: Issue[]) => Result | Promise<Result>,
  seeksRivals = true,
): Promise<Result> {
  return serially(`count ${visit.store.run.id}`, async () =>
    use(...(await enumerate(visit, repository, seeksRivals))),
  );
}

async function enumerate(visit: Visit, repository: string, seeksRivals: boolean): Promise<[Count, Issue[]]> {
  const { github, api } = visit;
  const viewer = await github.viewer();
  const isOurs = ({ head, author, body }: PullSummary) =>
    (head.branch.startsWith('panefleet/') || isSigned(body)) &&
    (viewer ? author === viewer : head.repository === repository);

  // Pull requests first: one that is merged in between then shows as both open and done, not as neither.
  const pulls = await listOpenPulls(github, repository);
  const issues = await listOpenIssues(github, repository);
  const others = seeksRivals ? pulls.items.filter((pull) => !isOurs(pull)) : [];
  const claims = await claimsBesideText(github, repository, others, sessionOf(visit).commitClaims);
  const count: Count = {
    api,
    repository,
    issues: issues.items.map(({ number }) => number),
    pulls: pulls.items.map((pull) => ({
      number: pull.number,
      sha: pull.head.sha,
      author: pull.author,
      closes: [...new Set([...claimedIssues(pull, repository), ...(claims.get(pull.id) ?? [])])],
      ours: isOurs(pull),
    })),
    pages: { issues: issues.pages, pulls: pulls.pages },
    ended: [],
    merged: [],
  };
  if (visit.store.run.github.tracker === repository) await explainAbsences(visit, count);
  return [count, issues.items];
}

/** Asks after each unit's issue and rivals that the listings no longer have. */
async function explainAbsences({ github, store }: Visit, count: Count): Promise<void> {
  const { repository } = count;
  const open = new Set([...count.issues, ...count.pulls.map(({ number }) => number)]);
  const isMerged = async (of: string, number: number) =>
    (await readPull(github, of, number).catch(unlessMissing))?.state === 'merged';
  for (const unit of [...store.run.units.values()]) {
    const { issue, issueClosed, rivals, pull } = unit.github;
    if (issue === null || issueClosed || unit.mergeCommit || pull?.state === 'merged') continue;
    if (open.has(issue)) {
      for (const { number } of rivals) {
        if (!open.has(number) && (await isMerged(repository, number))) count.merged.push(number);
      }
      continue;
    }
    const how = await issueEnd(github, repository, issue);
    // An issue that our own pull request closed was not resolved elsewhere.
    if (how && !(pull && (await isMerged(pull.repository, pull.number)))) count.ended.push({ issue, how });
  }
}
