import { headOf, panesOf, unitsIn } from '../lookup.ts';
import { badInput, refused } from '../problem.ts';
import type { Verdict } from '../records.ts';
import type { FinalReport } from '../reports.ts';
import type { Attempt, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { oneLine, shortSha } from '../text.ts';
import { allows, awaits } from '../unit/states.ts';
import { awaitsApproval, verdictAt } from '../unit/verdicts.ts';
import { closeWorkers, requireNotLanding } from './ending.ts';
import { unpark } from './parks.ts';
import { cannot } from './refusals.ts';
import { sendBack } from './routing.ts';

export function askReview(step: Step, unit: Unit): void {
  if (unit.state === 'reviewing') return;
  if (unit.state !== 'built') throw cannot('reviewed', unit);
  if (step.run.policy.reviewers.length === 0) {
    throw refused(
      `No reviewers are configured, so a person reviews ${unit.id}.\nTo pass it: panefleet approve ${unit.id} --sha ${shortSha(headOf(unit))}`,
    );
  }
  openRound(step, unit);
}

/** Verdicts that an interrupted round already has for this head are kept. */
export function openRound(step: Step, unit: Unit): void {
  const seats = step.run.policy.reviewers;
  if (seats.length === 0) return step.move(unit, 'built');
  step.emit({ type: 'unit/round-opened', unit: unit.id, seats });
  step.move(unit, 'reviewing');
}

/** The reviewers of the open round that have neither a verdict nor a pane. */
export function openSeats(unit: Unit): { seat: number; agent: string }[] {
  const panes = panesOf(unit);
  return unit.seats
    .map((agent, seat) => ({ seat, agent }))
    .filter(({ seat }) => !verdictAt(unit, seat) && !panes.some((pane) => pane.seat === seat));
}

/** A verdict belongs to the SHA and the task that its reviewer was started on. */
export function reviewerReported(
  step: Step,
  unit: Unit,
  { sha, seat, agent, standsInFor }: Attempt,
  { pass, findings }: Extract<FinalReport, { kind: 'verdict' }>,
): void {
  if (
    sha === null ||
    seat === null ||
    sha !== unit.head?.sha ||
    unit.seats[seat] !== (standsInFor ?? agent)
  ) {
    return step.log(unit.id, `the verdict of ${agent} came too late to count`);
  }
  give(step, unit, { by: agent, seat, pass, findings, ...(standsInFor && { standsInFor }) });
}

/** A round ends when every reviewer has spoken, and passes only if all passed the same SHA. */
export function concludeRounds(step: Step): void {
  for (const unit of unitsIn(step.run, 'reviewing')) {
    const verdicts = unit.seats.flatMap((_, seat) => verdictAt(unit, seat) ?? []);
    const isFull = verdicts.length > 0 && verdicts.length === unit.seats.length;
    if (isFull && !awaitsApproval(unit)) endRound(step, unit, verdicts);
  }
}

export function approve(step: Step, unit: Unit, sha: string, by: string): void {
  if (unit.head) requireHead(unit, sha);
  if (unit.reviewedSha && !unit.park && !awaits(unit, 'builder')) return;
  if (unit.state !== 'built' && unit.state !== 'reviewing') throw cannot('approved', unit);
  closeWorkers(step, unit, `approved by ${by}`);
  endRound(step, unit, [give(step, unit, { by, seat: null, pass: true, findings: [] })]);
}

export function reject(
  step: Step,
  unit: Unit,
  { findings, sha }: { findings: string[]; sha?: string },
  by: string,
): void {
  if (!allows(unit, 'reject') && !isParkedUnjudged(unit)) throw cannot('rejected', unit);
  if (sha !== undefined) requireHead(unit, sha);
  requireNotLanding(step.run, unit);
  if (unit.park) unpark(step, unit, `by ${by}`);
  if (unit.state === 'rejected') {
    step.emit({ type: 'unit/findings-set', unit: unit.id, findings: [...unit.findings, ...findings] });
    return step.log(unit.id, `more findings by ${by}: ${findings.join('; ')}`);
  }
  endRound(step, unit, [give(step, unit, { by, seat: null, pass: false, findings })]);
}

/** Its checks gave no result. If its own work is why, unparking would only park it again. */
export const isParkedUnjudged = ({ park }: Unit): boolean =>
  park?.class === 'needs-human' && !park.spent && (park.from === 'verifying' || park.from === 'merging');

function give(step: Step, unit: Unit, said: Omit<Verdict, 'sha' | 'round'>): Verdict {
  const verdict = { ...said, sha: headOf(unit), round: unit.rounds + 1 };
  step.emit({ type: 'unit/verdict-given', unit: unit.id, verdict });
  return verdict;
}

function endRound(step: Step, unit: Unit, verdicts: Verdict[]): void {
  const failures = verdicts.filter(({ pass }) => !pass);
  step.emit({ type: 'unit/round-ended', unit: unit.id, passed: failures.length === 0 });
  if (failures.length > 0) {
    const findings = failures.flatMap(({ by, findings }) => findings.map((finding) => `${by}: ${finding}`));
    return sendBack(step, unit, 'review', findings);
  }
  const who = verdicts.map(({ by }) => by).join(', ');
  step.log(unit.id, `REVIEWED=t at ${shortSha(headOf(unit))}, round ${unit.rounds}, passed by ${who}`);
  step.move(unit, 'reviewed');
}

function requireHead(unit: Unit, sha: string): void {
  if (!/^[0-9a-f]{7,64}$/i.test(sha))
    throw badInput(`"${oneLine(sha, 70)}" is not a SHA.\nGive at least 7 of its hex digits.`);
  if (headOf(unit).startsWith(sha.toLowerCase())) return;
  throw refused(
    `The head of ${unit.id} is ${shortSha(headOf(unit))}, not ${shortSha(sha)}. A verdict belongs to one SHA.\nLook at that head, then give its SHA.`,
  );
}
