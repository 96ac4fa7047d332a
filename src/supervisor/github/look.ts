import { setTimeout as sleep } from 'node:timers/promises';
import type { Seen } from '../../core/delivery/inputs.ts';
import type { Pull as Recorded } from '../../core/delivery/records.ts';
import { judgeCi } from '../../core/github/ci.ts';
import { isJudged, isPublished, lookAtHead } from '../../core/github/standing.ts';
import { branchOf } from '../../core/lookup.ts';
import { failed } from '../../core/problem.ts';
import type { Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { findCommit, isAncestor } from '../../git/branches.ts';
import { changedFiles } from '../../git/diff.ts';
import { fetchRef } from '../../git/remotes.ts';
import { failureOf, readCi } from '../../github/checks.ts';
import { type Pull, readPull } from '../../github/pulls.ts';
import { keepDescriptionTrue } from './description.ts';
import { fetchBase, findPushPlace, findUpstream, followBase } from './places.ts';
import { threadsAwaitingReply } from './threads.ts';
import type { Visit } from './visit.ts';

const SETTLE_SECONDS = 5;
const MOST_FAILURES = 5;

/** Reports where the unit's pull request stands. Returns whether it is open at the head that we pushed. */
export async function look(visit: Visit, unit: Unit): Promise<boolean> {
  const record = unit.github.pull;
  if (!record) return false;
  const pull = await readPull(visit.github, record.repository, record.number);
  if (pull.state !== 'open') await reportEnd(visit, unit, pull);
  else if (pull.head.sha !== record.pushed) await reportMove(visit, unit, record);
  else if (isJudged(unit)) {
    if (isPublished(unit)) await keepDescriptionTrue(visit, unit, record, pull);
    visit.tell({ type: 'github/looked', unit: unit.id, seen: await see(visit, unit, record, pull) });
  }
  return pull.state === 'open' && pull.head.sha === record.pushed;
}

async function see(visit: Visit, unit: Unit, { repository }: Recorded, pull: Pull): Promise<Seen> {
  const { sha } = pull.head;
  const before = lookAtHead(unit);
  const changes = await changedFiles(
    visit.paths.root,
    unit.startSha ?? visit.store.run.baseSha,
    unit.head?.sha ?? sha,
  );
  const changesWorkflows = changes.some(({ path }) => path.startsWith('.github/'));
  const ask = async () =>
    judgeCi({ ...(await readCi(visit.github, repository, sha)), unstable: pull.unstable }, changesWorkflows);
  let ci = await ask();
  // Checks register one after another, so the first to pass may not be the last to come. Some
  // start only when a draft becomes ready.
  const isFresh = before?.checks !== 'passed' || (before.blocked && pull.mergeable === 'yes');
  if (ci.checks === 'passed' && isFresh) {
    const seconds = Math.min(SETTLE_SECONDS, visit.store.run.policy.github.pollSeconds);
    await sleep(seconds * 1000, undefined, { signal: visit.signal });
    ci = await ask();
  }
  const { mergeable } = pull;
  const stale = mergeable === 'conflict' || mergeable === 'behind' ? mergeable : null;
  if (stale) await followBase(visit, await findUpstream(visit));
  const failures = ci.failures.slice(0, MOST_FAILURES);
  return {
    sha,
    base: pull.base,
    checks: ci.checks,
    pending: ci.pending,
    blocked:
      mergeable === 'unknown' ? (before?.blocked ?? false) : mergeable === 'blocked' || mergeable === 'draft',
    stale,
    failures: await Promise.all(
      failures.map(async (check) => ({
        name: check.name,
        log: await failureOf(visit.github, repository, check),
      })),
    ),
    threads: await threadsAwaitingReply(visit, repository, pull.number),
  };
}

/** A pull request shows a push only after a while, so git is asked where the branch really is. */
async function reportMove(visit: Visit, unit: Unit, { pushed }: Recorded): Promise<void> {
  const { remote } = await findPushPlace(visit, await findUpstream(visit));
  const head = await fetchRef(visit.paths.root, remote, branchOf(unit), visit.remote);
  if (head && head !== pushed) visit.tell({ type: 'github/remote-moved', unit: unit.id, head });
}

async function reportEnd(visit: Visit, unit: Unit, pull: Pull): Promise<void> {
  const { root } = visit.paths;
  const { base, head, mergeCommit: commit, number } = pull;
  let untried = false;
  if (pull.state === 'merged' && base === visit.store.run.base) {
    const baseSha = await fetchBase(visit, await findUpstream(visit));
    if (!commit || !(await findCommit(root, commit)) || !(await isAncestor(root, commit, baseSha))) {
      throw failed(
        `GitHub says that #${number} is merged, and ${base} at ${shortSha(baseSha)} does not show it yet.`,
      );
    }
    untried = await differsFromTrial(root, unit, head.sha, commit);
    // In one go with the end, or the merge would be tried again on the BASE that has it.
    visit.tell({ type: 'github/base-seen', sha: baseSha });
  }
  visit.tell({ type: 'github/ended', unit: unit.id, head: head.sha, base, commit, untried });
}

/** GitHub takes no expected BASE, so only the result shows a push that came in the last instant. */
async function differsFromTrial(
  root: string,
  { github: { sent } }: Unit,
  head: string,
  commit: string,
): Promise<boolean> {
  if (sent?.sha !== head || !(await findCommit(root, sent.commit))) return false;
  return (await changedFiles(root, sent.commit, commit)).length > 0;
}
