import type { Count } from '../../core/delivery/inputs.ts';
import { modeOf } from '../../core/delivery/modes.ts';
import { claimedIssues } from '../../core/github/closing.ts';
import { serially } from '../../core/serially.ts';
import { unlessMissing } from '../../github/fault.ts';
import { type Issue, issueEnd, listOpenIssues } from '../../github/issues.ts';
import { listOpenPulls, type PullSummary, readPull } from '../../github/pulls.ts';
import { findUpstream, followBase } from './places.ts';
import type { Visit } from './visit.ts';

/** One loop: both denominators, and BASE where that is on the remote. */
export async function loop(visit: Visit, closes: number | null): Promise<void> {
  const upstream = modeOf(visit.store.run).opensPulls ? await findUpstream(visit) : null;
  if (upstream) visit.tell({ type: 'github/upstream-found', repository: upstream.repository.name });
  await countAgain(visit, closes);
  if (upstream) await followBase(visit, upstream);
}

export async function countAgain(visit: Visit, closes: number | null): Promise<void> {
  const { tracker, upstream } = visit.store.run.github;
  const repository = tracker ?? upstream;
  if (repository)
    await withCount(visit, repository, (count) => visit.tell({ type: 'github/counted', count, closes }));
}

/** Enumerates the repository and hands that over, before any other count begins and could overtake it. */
export function withCount<Result>(
  visit: Visit,
  repository: string,
  use: (count: Count, issues: Issue[]) => Result | Promise<Result>,
): Promise<Result> {
  return serially(`count ${visit.store.run.id}`, async () => use(...(await enumerate(visit, repository))));
}

async function enumerate(visit: Visit, repository: string): Promise<[Count, Issue[]]> {
  const { github, api } = visit;
  const viewer = await github.viewer();
  const isOurs = ({ head, author }: PullSummary) =>
    head.branch.startsWith('panefleet/') && (viewer ? author === viewer : head.repository === repository);

  // Pull requests first: one that is merged in between then shows as both open and done, not as neither.
  const pulls = await listOpenPulls(github, repository);
  const issues = await listOpenIssues(github, repository);
  const count: Count = {
    api,
    repository,
    issues: issues.items.map(({ number }) => number),
    pulls: pulls.items.map((pull) => ({
      number: pull.number,
      sha: pull.head.sha,
      author: pull.author,
      closes: claimedIssues(pull, repository),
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
