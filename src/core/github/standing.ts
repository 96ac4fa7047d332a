import { modeOf } from '../delivery/modes.ts';
import type { Look, OpenThread, Post } from '../delivery/records.ts';
import type { Run, Unit } from '../state.ts';
import { isPinned } from '../unit/states.ts';

/** Its pinned head stands verified, and it is on its way. */
export const isJudged = (unit: Unit): boolean => isPinned(unit) && unit.evidence !== null;

/** Its pull request has its pinned head. */
export const isPublished = ({ github, head }: Unit): boolean =>
  github.pull !== null && github.pull.pushed === head?.sha;

/** What GitHub said of the pinned head; nothing of an earlier head counts. */
export function lookAtHead(unit: Unit): Look | null {
  const look = unit.github.pull?.look;
  return isPublished(unit) && look && look.sha === unit.head?.sha ? look : null;
}

export const pullPost = (unit: Unit): Post | undefined =>
  unit.github.posts.find(({ kind }) => kind === 'pull');

export const replyKey = (thread: number): string => `reply-${thread}`;

/** A thread whose reply a person discarded is theirs to answer. */
export function openThreads(unit: Unit, look: Look): OpenThread[] {
  const settled = unit.github.posts.filter(({ state }) => state === 'posted' || state === 'discarded');
  return look.threads.filter(({ id }) => !settled.some(({ key }) => key === replyKey(id)));
}

/** Anyone can write on a public pull request. No agent is started on a stranger's words until a person says so. */
export const awaitsAcceptance = ({ github }: Unit, { id, stranger }: OpenThread): boolean =>
  stranger !== null && !github.accepted.includes(id);

export function strangersThreads(unit: Unit): OpenThread[] {
  const look = unit.github.pull?.state === 'open' && isJudged(unit) ? lookAtHead(unit) : null;
  return look ? openThreads(unit, look).filter((thread) => awaitsAcceptance(unit, thread)) : [];
}

/** Whether the pinned head is to be pushed now. A freeze holds new pull requests only. */
export function mayPublish(run: Run, unit: Unit): boolean {
  const { pull, rivals, directive } = unit.github;
  const { guest } = modeOf(run);
  if (!isJudged(unit) || isPublished(unit)) return false;
  if (guest && !unit.reviewedSha) return false;
  if (pull) return pull.state === 'open';
  const givesWay = guest && rivals.length > 0 && !directive;
  return !run.github.frozen && !givesWay && pullPost(unit)?.state === 'due';
}

/** What a unit waits for before it can be merged. No checks yet is not green. */
export function whyNotReady(unit: Unit): string | null {
  const { pull } = unit.github;
  if (!pull) return 'its pull request to open';
  if (pull.state !== 'open') return `an open pull request: #${pull.number} is ${pull.state}`;
  if (!isPublished(unit)) return `its head to be pushed to #${pull.number}`;
  if (pull.draft || pull.draft === null) return `#${pull.number} to be marked ready for review`;
  const look = lookAtHead(unit);
  if (look?.pending.length) return `checks on #${pull.number}: ${look.pending.join(', ')}`;
  if (look?.checks !== 'passed') return `checks to report on #${pull.number}`;
  if (openThreads(unit, look).length > 0) return `review threads on #${pull.number} to be answered`;
  return look.blocked ? `required approvals or another rule of the branch, on #${pull.number}` : null;
}

/** A repository with no CI looks just like one whose checks are late, so a person has to tell. */
export function adviceForNoChecks(unit: Unit): string | null {
  const look = lookAtHead(unit);
  if (look?.checks !== 'pending' || look.pending.length > 0) return null;
  return `If the repository has no CI, merge #${unit.github.pull?.number} on GitHub yourself: panefleet never takes no checks for green.`;
}
