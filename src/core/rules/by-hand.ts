import { branchOf, panesOf, standingOf } from '../lookup.ts';
import type { Head } from '../records.ts';
import type { Claim } from '../reports.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { awaits, isPinned } from '../unit/states.ts';
import { needsGrant } from './budgets.ts';
import { tellNext } from './conversations.ts';
import { verifyHead } from './heads.ts';
import { grantOneMore, unpark } from './parks.ts';
import { byId } from './task.ts';

/** The branches of units that no builder is on and that have no pinned head, with where each was left. */
export const restingTips = (run: Run): { unit: string; branch: string; pinned: string }[] =>
  [...run.units.values()].flatMap((unit) =>
    unit.tip && unit.worktree === 'present' && isResting(unit)
      ? { unit: unit.id, branch: branchOf(unit), pinned: unit.tip }
      : [],
  );

/** What a person commits in a worktree with no live builder is a head like any other, and costs nothing. */
export function committedByHand(
  step: Step,
  unit: Unit,
  { pinned, head: sha }: { pinned: string; head: string },
): void {
  const known = isPinned(unit) ? unit.head?.sha : isResting(unit) && unit.tip;
  if (pinned !== known || sha === pinned) return;
  const move = `from ${shortSha(pinned)} to ${shortSha(sha)}`;
  tellNext(
    step,
    unit,
    `A person has committed on your branch, which moved ${move}. Look at that, and keep it.`,
  );
  const stays = unit.state === 'held' || isUnfinished(unit);
  // A builder that is asked for, or whose question or plan is open, has more to do.
  if (stays && !isPinned({ state: standingOf(unit) })) {
    step.emit({ type: 'unit/tip-set', unit: unit.id, sha });
    return step.log(unit.id, `committed by hand, ${move}`);
  }
  step.log(unit.id, `committed by hand, ${move} · any verdicts are void, and the new head is verified`);
  verifyHead(step, unit, personsHead(step.run, unit, sha), 'a person committed');
  if (stays) return;
  if (needsGrant(step.run, unit)) grantOneMore(step, unit, `a commit by hand, ${shortSha(sha)}`, 'a person');
  if (unit.park) unpark(step, unit, 'a person committed');
}

/** The criteria that no builder has accounted for are claimed by whoever made the head. A reviewer judges them all the same. */
export function personsHead(run: Run, { id: unit, head, task }: Unit, sha: string): Head {
  // The last manifest may be why the unit came back.
  const stands = (claim: Claim) =>
    claim.status === 'met'
      ? claim.evidence?.trim()
      : run.units
          .get(claim.to)
          ?.task.criteria.some(({ from }) => from?.unit === unit && from.id === claim.id);
  const claimed = byId(head?.claims.filter(stands) ?? []);
  const taken = (id: string): Claim => ({
    id,
    status: 'met',
    evidence: 'None was given: a person made this head.',
  });
  const claims = task.criteria.map(({ id }) => claimed.get(id) ?? taken(id));
  return { summary: '', ...head, sha, claims, byHand: true };
}

const isResting = (unit: Unit): boolean =>
  panesOf(unit).length === 0 && !unit.mergeCommit && (awaits(unit, 'builder') || unit.state === 'parked');

const isUnfinished = ({ park, task, question }: Unit): boolean =>
  question !== null ||
  task.kind === 'research' ||
  (park !== null &&
    (park.class !== 'needs-human' || park.questions !== undefined || park.dependency !== undefined));
