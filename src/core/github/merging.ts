import type { UnitInput } from '../delivery/inputs.ts';
import type { PullMerge } from '../delivery/interface.ts';
import { headOf } from '../lookup.ts';
import { loseRace } from '../queue/races.ts';
import { raiseIncident } from '../rules/incidents.ts';
import { park } from '../rules/parks.ts';
import { sendBack } from '../rules/routing.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { note } from './note.ts';
import { isJudged } from './standing.ts';

/** Records how a pull request ended. Returns its merge, where that is news about a unit of the run. */
export function pullEnded(
  step: Step,
  unit: Unit,
  { head, base, commit, untried }: UnitInput<'github/ended'>,
): PullMerge | null {
  const { pull } = unit.github;
  if (!pull || pull.state === 'merged') return null;
  const changed = note(step, { type: 'github/pull-ended', unit: unit.id, merged: commit !== null });
  if (!step.run.units.has(unit.id)) return null;
  if (commit && untried) {
    const text = `${base} moved as GitHub merged #${pull.number}, so no check has run on ${shortSha(commit)}. See that ${base} is green`;
    raiseIncident(step, { unit: unit.id, cause: 'other', of: commit, text });
  }
  if (commit) return { number: pull.number, head, base, commit };
  const why = `pull request #${pull.number} was closed on GitHub unmerged. Reopen it before you unpark, or: panefleet drop ${unit.id}`;
  if (!unit.park && (changed || isJudged(unit))) park(step, unit, { class: 'needs-human', why });
  return null;
}

export const mergedByOthers = (step: Step, unit: Unit, merge: PullMerge): void =>
  park(step, unit, { class: 'externally-resolved', why: describeMerge(merge) });

export const describeMerge = ({ number, base, head }: PullMerge): string =>
  `pull request #${number} was merged into ${base} by someone else at ${shortSha(head)}`;

export function queueing(step: Step, unit: Unit, removals: number): void {
  if (unit.state !== 'merging' || unit.github.pull?.queue) return;
  step.emit({ type: 'github/queue-joined', unit: unit.id, removals });
  step.log(unit.id, `joins the merge queue of ${step.run.base} with ${shortSha(headOf(unit))}`);
}

/** A builder can mend failed checks and conflicts. Any other removal was someone's decision. */
export function dequeued(step: Step, unit: Unit, { reason, mendable }: UnitInput<'github/dequeued'>): void {
  if (!note(step, { type: 'github/queue-left', unit: unit.id })) return;
  if (unit.state !== 'merging') return step.log(unit.id, 'left the merge queue');
  const why = `The merge queue dropped the pull request: ${reason}.`;
  if (!mendable) return park(step, unit, { class: 'needs-human', why });
  if (/conflict/i.test(reason)) return loseRace(step, unit, []);
  sendBack(step, unit, 'merge', [
    `${why}\nRun "git merge ${step.run.baseSha}", then mend whatever conflicts or fails with it. Do not rebase.`,
  ]);
}
