import type { UnitInput } from '../delivery/inputs.ts';
import { modeOf } from '../delivery/modes.ts';
import type { Rival } from '../delivery/records.ts';
import { mayAutostart } from '../delivery/state.ts';
import { panesOf, triagerOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import type { End } from '../records.ts';
import { isAssist } from '../roles.ts';
import { closeWorkers } from '../rules/ending.ts';
import { requireBuilder } from '../rules/refusals.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { counted, shortSha } from '../text.ts';
import { note } from './note.ts';
import { draft, withdrawPosts } from './posts.ts';
import { assistText } from './wording.ts';

export function askAssist(step: Step, unit: Unit, by: string): void {
  const { run } = step;
  const rival = coveringRival(run, unit);
  if (!rival) {
    throw refused(
      `${unit.id} has no rival to review.\nThat takes contribute delivery, and a unit parked externally-covered by an open pull request.`,
    );
  }
  if (!triagerOf(run, unit)) requireBuilder(run, unit);
  if (hasComment(unit)) throw refused(`${unit.id} has had its assist comment drafted already.`);
  if (!hasAttemptsLeft(run, unit))
    throw refused(`The rival of ${unit.id} has had all its reviews (limits.attempts).`);
  note(step, { type: 'github/assist-asked', unit: unit.id });
  step.log(unit.id, `${by} asks for a review of rival #${rival.number}`);
}

/** The rival whose head is to be fetched for review. A unit makes one assist comment at most. */
export function rivalToFetch(run: Run, unit: Unit): Rival | null {
  const rival = coveringRival(run, unit);
  return rival && !unit.github.assist && !hasComment(unit) && mayReview(run, unit) ? rival : null;
}

export function rivalFetched(
  step: Step,
  unit: Unit,
  { number, sha }: UnitInput<'github/rival-fetched'>,
): void {
  if (rivalToFetch(step.run, unit)?.number !== number) return;
  step.emit({ type: 'github/assist-began', unit: unit.id, number, sha, from: unit.attempts.length });
}

/** The covered units whose rival awaits a reviewer. */
export function awaitingAssist(run: Run): Unit[] {
  return [...run.units.values()].filter(
    (unit) =>
      unit.github.assist?.done === false &&
      panesOf(unit).length === 0 &&
      !lastWord(unit) &&
      isCurrent(run, unit) &&
      mayReview(run, unit),
  );
}

/** The findings of a rival's reviewer, which are yet to be checked against that head. */
export function findingsToConfirm(unit: Unit): string[] | null {
  const end = unit.github.assist?.done === false ? lastWord(unit) : null;
  return end?.kind === 'reported' && end.report.kind === 'verdict' ? end.report.findings : null;
}

/** No findings, no comment. */
export function assistConfirmed(step: Step, unit: Unit, confirmed: UnitInput<'github/confirmed'>): void {
  const { assist } = unit.github;
  const { tracker } = step.run.github;
  const { sha, findings, unconfirmed } = confirmed;
  if (assist?.sha !== sha || assist.done || !tracker) return;
  const dropped = unconfirmed > 0 ? `, ${unconfirmed} dropped for quoting no line that is there` : '';
  finish(step, unit, `${counted(findings.length, 'confirmed finding')}${dropped}`);
  if (findings.length === 0) return;
  const place = { repository: tracker, number: assist.number, thread: null };
  draft(step, unit, { kind: 'assist', ...place, text: assistText(sha, findings) });
}

/** A review counts only while that head of that rival still covers the issue. */
export function followAssist(step: Step, unit: Unit): void {
  const { run } = step;
  const { assist } = unit.github;
  if (!assist) return;
  if (!isCurrent(run, unit)) {
    if (panesOf(unit).some(isAssist))
      closeWorkers(step, unit, 'the rival pull request is no longer as it was');
    withdrawPosts(step, unit, ({ kind }) => kind === 'assist');
    return step.emit({ type: 'github/assist-outdated', unit: unit.id });
  }
  if (assist.done || panesOf(unit).length > 0 || findingsToConfirm(unit)) return;
  const end = lastWord(unit);
  if (end || !hasAttemptsLeft(run, unit))
    finish(step, unit, `no verdict (${end?.why ?? 'its reviewers died'})`);
}

function finish(step: Step, unit: Unit, result: string): void {
  const { assist } = unit.github;
  if (!assist) return;
  step.emit({ type: 'github/assist-ended', unit: unit.id });
  step.log(unit.id, `review of rival #${assist.number} at ${shortSha(assist.sha)}: ${result}`);
}

const coveringRival = (run: Run, unit: Unit): Rival | null =>
  (modeOf(run).guest &&
    run.github.tracker === run.github.upstream &&
    unit.park?.class === 'externally-covered' &&
    unit.github.rivals[0]) ||
  null;

function isCurrent(run: Run, unit: Unit): boolean {
  const rival = coveringRival(run, unit);
  return (
    rival !== null && rival.number === unit.github.assist?.number && rival.sha === unit.github.assist.sha
  );
}

/** After these, another reviewer tries. */
const CUT_SHORT: End['kind'][] = ['died', 'interrupted', 'limited', 'given-up'];

/** How the review ended, unless it was cut short. */
function lastWord(unit: Unit): Attempt['end'] {
  const last = unit.attempts.slice(unit.github.assist?.from).findLast(isAssist);
  return last?.closedAt && last.end && !CUT_SHORT.includes(last.end.kind) ? last.end : null;
}

/** A rival that keeps moving, like a reviewer that keeps dying, must not be paid for without end. */
const hasAttemptsLeft = ({ policy }: Run, unit: Unit): boolean =>
  unit.attempts.filter(isAssist).length < (policy.limits.attempts ?? Number.POSITIVE_INFINITY);

const mayReview = (run: Run, unit: Unit): boolean =>
  (unit.github.assistAsked || (run.autopilot && mayAutostart(run, unit))) && hasAttemptsLeft(run, unit);

const hasComment = ({ github }: Unit): boolean => github.posts.some(({ kind }) => kind === 'assist');
