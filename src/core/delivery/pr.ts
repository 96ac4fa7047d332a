import { describeMerge, mergedByOthers } from '../github/merging.ts';
import { note } from '../github/note.ts';
import { followPull } from '../github/pulls.ts';
import { isPublished, lookAtHead, strangersThreads, whyNotReady } from '../github/standing.ts';
import { headOf } from '../lookup.ts';
import { raiseIncident } from '../rules/incidents.ts';
import { markMerged } from '../rules/merged.ts';
import { unpark } from '../rules/parks.ts';
import { cannot } from '../rules/refusals.ts';
import type { Run, Unit } from '../state.ts';
import { shortSha } from '../text.ts';
import type { UnitState } from '../unit/states.ts';
import type { Delivery } from './interface.ts';
import { autopilotMerges } from './modes.ts';
import { isHandedOver } from './state.ts';

/** Work is merged through a pull request, which GitHub is asked to merge once the queue has passed it. */
export const pr: Delivery = {
  /** A person's `merge` is for one head, and is kept until GitHub allows it. */
  askMerge(step, unit) {
    if (unit.state !== 'reviewed' && unit.state !== 'checking') throw cannot('merged', unit);
    const sha = headOf(unit);
    if (note(step, { type: 'github/merge-asked', unit: unit.id, sha }))
      step.log(unit.id, `merge of ${shortSha(sha)} asked for`);
  },
  advance(step) {
    for (const unit of step.run.units.values()) followPull(step, unit, stateWithPull);
  },
  mergeNeed: (_, unit) =>
    lookAtHead(unit) && strangersThreads(unit).length === 0
      ? `${shortSha(headOf(unit))} is green on #${unit.github.pull?.number}, and ready to merge`
      : null,
  /** A squash leaves no ancestry, so a merge is proven by the head and the commit that GitHub recorded. */
  pullMerged(step, unit, merge) {
    const { base } = step.run;
    const name = `pull request #${merge.number}`;
    if (merge.head === unit.reviewedSha && merge.base === base) {
      if (unit.park) unpark(step, unit, `${name} was merged`);
      return markMerged(step, unit, merge.commit, `the recorded head and merge commit of ${name}`);
    }
    const text = `${describeMerge(merge)}, which is not what passed review for ${base}`;
    raiseIncident(step, { unit: unit.id, cause: 'merged-unreviewed', of: merge.head, text });
    mergedByOthers(step, unit, merge);
  },
  assistsDue: () => [],
};

function stateWithPull(run: Run, unit: Unit): UnitState {
  if (unit.state === 'merging' && isHandedOver(unit) && isPublished(unit)) return 'merging';
  if (strangersThreads(unit).length > 0) return 'reviewed';
  if (whyNotReady(unit)) return 'checking';
  return mayMerge(run, unit) ? 'merging' : 'reviewed';
}

function mayMerge(run: Run, unit: Unit): boolean {
  if (unit.state === 'merging' || unit.github.mergeAsked === unit.reviewedSha) return true;
  return run.autopilot && autopilotMerges(run);
}
