import { headOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import { cannot } from '../rules/dispatch.ts';
import { raiseIncident } from '../rules/incidents.ts';
import { markMerged } from '../rules/merges.ts';
import { park, unpark } from '../rules/parks.ts';
import { sendBack } from '../rules/routing.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { setPull, setUnit } from './events.ts';
import type { UnitInput } from './inputs.ts';
import { isJudged } from './standing.ts';

/** A person's `merge` is for one head, and is kept until GitHub allows it. */
export function mergePullRequest(step: Step, unit: Unit): void {
  if (step.run.delivery === 'contribute') {
    throw refused(`Under "contribute" panefleet merges nothing: that is for the repository's maintainers.`);
  }
  if (unit.state !== 'reviewed' && unit.state !== 'checking') throw cannot('merged', unit);
  const sha = headOf(unit);
  if (setUnit(step, unit, { mergeAsked: sha })) step.log(unit.id, `merge of ${shortSha(sha)} asked for`);
}

export function mayMerge(run: Run, unit: Unit): boolean {
  if (unit.state === 'merging' || unit.github.mergeAsked === unit.reviewedSha) return true;
  return run.autopilot && (run.policy.autoMerge || run.base !== run.defaultBranch);
}

/** A squash leaves no ancestry, so a merge is proven by the head and the commit that GitHub recorded. */
export function ended(step: Step, unit: Unit, { head, base, commit }: UnitInput<'github/ended'>): void {
  const { run } = step;
  const { pull } = unit.github;
  if (!pull || pull.state === 'merged') return;
  const changed = setPull(step, unit, { state: commit ? 'merged' : 'closed', queue: null });
  const name = `pull request #${pull.number}`;
  if (!run.units.has(unit.id)) return;
  if (!commit) {
    if (unit.park || (!changed && !isJudged(unit))) return;
    const why = `${name} was closed on GitHub unmerged. Reopen it before you unpark, or: panefleet drop ${unit.id}`;
    return park(step, unit, { class: 'needs-human', why });
  }
  if (run.delivery === 'contribute' && unit.state === 'delivered') {
    return step.log(unit.id, `${name} was accepted upstream, and is no longer followed`);
  }
  if (run.delivery === 'pr' && head === unit.reviewedSha && base === run.base) {
    if (unit.park) unpark(step, unit, `${name} was merged`);
    return markMerged(step, unit, commit, `the recorded head and merge commit of ${name}`);
  }
  const why = `${name} was merged into ${base} by someone else at ${shortSha(head)}`;
  if (run.delivery === 'pr') {
    raiseIncident(step, { unit: unit.id, text: `${why}, which is not what passed review for ${run.base}` });
  }
  park(step, unit, { class: 'externally-resolved', why });
}

export function queueing(step: Step, unit: Unit, removals: number): void {
  if (unit.state !== 'merging' || unit.github.pull?.queue) return;
  setPull(step, unit, { queue: { removals } });
  step.log(unit.id, `joins the merge queue of ${step.run.base} with ${shortSha(headOf(unit))}`);
}

/** A builder can mend failed checks and conflicts. Any other removal was someone's decision. */
export function dequeued(step: Step, unit: Unit, reason: string): void {
  if (!setPull(step, unit, { queue: null })) return;
  if (unit.state !== 'merging') return step.log(unit.id, 'left the merge queue');
  const why = `The merge queue dropped the pull request: ${reason}.`;
  if (!/fail|conflict/i.test(reason)) return park(step, unit, { class: 'needs-human', why });
  sendBack(step, unit, 'merge', [
    `${why}\nRun "git merge ${step.run.baseSha}", then mend whatever conflicts or fails with it. Do not rebase.`,
  ]);
}
