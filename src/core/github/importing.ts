import type { Count, GithubInput } from '../delivery/inputs.ts';
import { unitOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import { addUnit } from '../rules/backlog.ts';
import type { Run } from '../state.ts';
import type { Step } from '../step.ts';
import { counted } from '../text.ts';
import { record } from './census.ts';
import { note } from './note.ts';
import { followIssue } from './rivals.ts';

export const issueUnit = (number: number): string => `gh-${number}`;

export function imported(
  step: Step,
  { count, labels, chosen, unvouched, issues, by }: Extract<GithubInput, { type: 'github/imported' }>,
): void {
  const { run } = step;
  requireTracker(run, count.repository);
  note(step, { type: 'github/tracker-chosen', repository: count.repository });
  record(step, count, by !== 'watch');
  const isNew = newIssues(run, count);
  const fresh = issues.filter(({ number }) => isNew(number));
  const known = by === 'watch' ? 0 : chosen.length - fresh.length;
  step.log(
    null,
    `imported ${counted(fresh.length, 'issue')}${labelled(labels)} from ${count.repository}${known > 0 ? `, leaving ${known} that we have or have done` : ''}`,
  );
  for (const { number, task, stranger } of fresh) {
    addUnit(step, { unit: issueUnit(number), task, agent: undefined, after: [] });
    const unit = unitOf(run, issueUnit(number));
    step.emit({ type: 'github/issue-linked', unit: unit.id, issue: number, stranger });
    if (stranger) step.log(unit.id, `waits to be dispatched by hand: ${stranger} has no known write access`);
  }
  for (const number of labels.length > 0 || by === 'name' ? chosen : []) {
    const unit = run.units.get(issueUnit(number));
    if (unvouched?.includes(number)) continue;
    if (unit && !unit.startSha && note(step, { type: 'github/issue-accepted', unit: unit.id }))
      step.log(unit.id, `chosen by ${by === 'name' ? 'number' : 'label'}`);
  }
  for (const unit of run.units.values()) followIssue(step, unit, count);
}

export function setWatch(step: Step, labels: string[] | null): void {
  if (!note(step, { type: 'github/watch-set', labels })) return;
  const { tracker } = step.run.github;
  step.log(
    null,
    labels ? `watches ${tracker} for new issues${labelled(labels)}` : `no longer watches ${tracker}`,
  );
}

export const labelled = (labels: string[]): string =>
  labels.length > 0 ? ` labelled ${labels.join(' and ')}` : '';

/** Units are named by issue number alone, so a run takes issues from one repository. */
export function requireTracker({ id, github: { tracker } }: Run, repository: string): void {
  if (tracker && tracker !== repository) {
    throw refused(
      `Run ${id} has its issues from ${tracker}, and a run takes them from one repository.\nFinish or drop those units, then: panefleet init`,
    );
  }
}

/** Tells the issues that are neither units, in this run or an earlier one, nor closed by a pull request of ours. */
export function newIssues(run: Run, { repository, pulls }: Count): (number: number) => boolean {
  const ids = new Set([...run.units.keys(), ...run.dropped.keys()].map((id) => id.toLowerCase()));
  const finished = new Set(run.github.finished);
  const ours = new Set(pulls.flatMap(({ ours, closes }) => (ours ? closes : [])));
  return (number) =>
    !ids.has(issueUnit(number)) && !finished.has(`${repository}#${number}`) && !ours.has(number);
}
