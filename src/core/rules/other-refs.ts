import type { Input } from '../inputs.ts';
import { branchPrefix, unitsIn } from '../lookup.ts';
import type { Run } from '../state.ts';
import { shortSha } from '../text.ts';

/** What git can tell of a branch or tag that is not where it was. */
export type RefMove = { ref: string; from: string } & (
  | { to: null; isLost: boolean }
  | {
      to: string;
      /** The reflog's words for the move: empty if it keeps a log that has none, `null` if it keeps no log. */
      reason: string | null;
      /** One of the fleet's checkouts has the commit, and BASE does not. */
      isUnmergedWork: boolean;
      /** One of the person's own checkouts has just been at the commit. */
      wasVisited: boolean;
    }
);

/** BASE and the units' branches have rules of their own. */
export const isOtherRef = ({ base, units, dropped }: Run, ref: string): boolean =>
  ref !== `refs/heads/${base}` &&
  !ref.startsWith(`refs/heads/${branchPrefix('').slice(0, -1)}`) &&
  ![...units.values(), ...dropped.values()].some(({ branch }) => branch && ref === `refs/heads/${branch}`);

export const runsAgentCode = (run: Run): boolean =>
  run.live.size > 0 || unitsIn(run, ({ state }) => state === 'verifying' || state === 'merging').length > 0;

/**
 * Git does not record who moved a ref. But everyday commands give a reason, and reach unmerged work only by way
 * of a checkout. A deletion leaves no trace at all, so it is only noted, where it loses commits.
 */
export function judgeMove(move: RefMove): Input | null {
  const { ref, from, to } = move;
  const undo = `To put it back: git update-ref ${ref} ${from}`;
  if (to === null)
    return move.isLost ? { type: 'noted', unit: null, text: `${ref} was deleted. ${undo}` } : null;
  const wasFetched = /^(fetch|pull)\b/.test(move.reason ?? '');
  if (move.reason !== '' && (!move.isUnmergedWork || move.wasVisited || wasFetched)) return null;
  const text = `${ref} moved from ${shortSha(from)} to ${shortSha(to)}, as if by an agent that got round git's confinement. ${undo}`;
  return { type: 'incident', breach: { unit: null, cause: 'ref-moved', of: `${ref} ${from} ${to}`, text } };
}
