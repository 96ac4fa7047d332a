import type { Count } from '../delivery/inputs.ts';
import { modeOf } from '../delivery/modes.ts';
import type { Rival } from '../delivery/records.ts';
import { refused } from '../problem.ts';
import { isLanding } from '../queue/state.ts';
import { raiseIncident, withdrawIncidents } from '../rules/incidents.ts';
import { park, requireUnparkable, unpark } from '../rules/parks.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import type { ParkClass } from '../words.ts';
import { note } from './note.ts';

/** Acts on what a count says of one unit's issue. Each fact acts once, so a person's `unpark` stands. */
export function followIssue(step: Step, unit: Unit, count: Count): void {
  const { issue, issueClosed, rivals: known } = unit.github;
  if (issue === null || unit.mergeCommit || isLanding(step.run, unit)) return;
  const end = count.ended.find((each) => each.issue === issue);
  if (end) return issueClosed ? undefined : resolve(step, unit, `issue #${issue} was ${end.how}`);
  if (!count.issues.includes(issue)) return;
  if (issueClosed) reopen(step, unit);
  // A unit that is parked for another reason meets its rivals when it goes on.
  if (unit.park && unit.park.class !== 'externally-covered') return;

  const rivals = count.pulls
    .filter(
      ({ number, ours, closes }) => !ours && number !== unit.github.pull?.number && closes.includes(issue),
    )
    .map(({ number, sha, author }) => ({ number, sha, author }));
  if (!note(step, { type: 'github/rivals-seen', unit: unit.id, rivals })) return;
  const fresh = rivals.filter(({ number }) => !known.some((rival) => rival.number === number));
  if (fresh.length > 0) return meet(step, unit, fresh);
  if (rivals.length > 0 || unit.park?.class !== 'externally-covered') return;
  // GitHub closes the issue a moment after the merge, and only if that was into the default branch.
  const merged = known.find(({ number }) => count.merged.includes(number));
  if (merged) parkAs(step, unit, 'externally-resolved', `pull request #${merged.number} was merged`);
  else if (!unit.park.spent) unpark(step, unit, 'no open pull request claims its issue any more');
}

export const claimOf = (unit: Unit, rivals: Rival[]): string =>
  `${rivals.map(({ number, author }) => `pull request #${number} by ${author}`).join(' and ')} would close issue #${unit.github.issue}`;

export function freeze(step: Step, on: boolean, by: string): void {
  if (on === (step.run.github.frozen !== null)) {
    return step.log(null, `new pull requests are ${on ? 'frozen already' : 'not frozen'}`);
  }
  step.emit(on ? { type: 'github/frozen', why: `by ${by}` } : { type: 'github/unfrozen' });
  step.log(null, `new pull requests ${on ? 'frozen' : 'unfrozen'} by ${by}`);
  if (!on) withdrawIncidents(step, ({ cause }) => cause === 'rival');
}

export function directAlternative(step: Step, unit: Unit, why: string, by: string): void {
  const { rivals } = unit.github;
  if (rivals.length === 0) throw refused(`${unit.id} has no rival pull request, so it needs no directive.`);
  const covered = unit.park?.class === 'externally-covered';
  if (covered) requireUnparkable(step, unit);
  note(step, { type: 'github/alternative-directed', unit: unit.id, why });
  const numbers = rivals.map(({ number }) => `#${number}`).join(', ');
  step.log(unit.id, `DIRECTIVE by ${by}: offer an alternative to ${numbers}: ${why}`);
  if (covered) unpark(step, unit, 'an alternative was directed');
}

/** Work that has not begun gives way. For work in flight a person decides, and nothing new opens meanwhile. */
function meet(step: Step, unit: Unit, rivals: Rival[]): void {
  const claim = claimOf(unit, rivals);
  const begun = unit.startSha !== null || unit.state === 'building';
  if (unit.state === 'delivered' || unit.park) return step.log(unit.id, claim);
  if (!begun) return parkAs(step, unit, 'externally-covered', claim);

  const freezes = modeOf(step.run).opensPulls;
  const choice = `To give way: panefleet park ${unit.id} --class externally-covered --why TEXT.`;
  const goOn = `New pull requests are frozen, and reviews go on. ${choice} To offer ours too: panefleet alternative ${unit.id} --why TEXT. Then: panefleet unfreeze`;
  const text = `a rival for work in flight, ${unit.id}: ${claim}. ${freezes ? goOn : choice}`;
  raiseIncident(step, {
    unit: null,
    cause: 'rival',
    of: `${unit.id} ${rivals.map(({ number }) => number)}`,
    text,
  });
  if (freezes && !step.run.github.frozen)
    step.emit({ type: 'github/frozen', why: `${claim}, which ${unit.id} is working on` });
}

function resolve(step: Step, unit: Unit, why: string): void {
  const displaced = unit.park?.class === 'needs-human' ? unit.park : null;
  step.emit({ type: 'github/issue-closed', unit: unit.id, displaced });
  const stillWaits = !unit.park || ['needs-human', 'externally-covered'].includes(unit.park.class);
  if (unit.state === 'delivered' || !stillWaits) return step.log(unit.id, why);
  parkAs(step, unit, 'externally-resolved', why);
}

function reopen(step: Step, unit: Unit): void {
  const { displaced } = unit.github;
  step.emit({ type: 'github/issue-reopened', unit: unit.id });
  if (unit.park?.class !== 'externally-resolved') return;
  if (displaced) park(step, unit, displaced);
  else if (!unit.park.spent) unpark(step, unit, 'its issue was reopened');
}

function parkAs(step: Step, unit: Unit, kind: ParkClass, why: string): void {
  // Parking it anew must not be a way round a budget that ran out.
  const spent = unit.park?.spent;
  park(step, unit, { class: kind, why, ...(spent && { spent }) });
}
