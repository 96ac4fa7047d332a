import { mergedByOthers } from '../github/merging.ts';
import { headOf, unitsIn } from '../lookup.ts';
import { beginLanding } from '../queue/landing.ts';
import { cannot } from '../rules/refusals.ts';
import { shortSha } from '../text.ts';
import type { Delivery } from './interface.ts';

/** Work is merged into a local integration branch. */
export const local: Delivery = {
  askMerge(step, unit) {
    if (unit.state !== 'reviewed') throw cannot('merged', unit);
    step.move(unit, 'merging');
  },
  advance(step) {
    for (const unit of step.run.autopilot ? unitsIn(step.run, 'reviewed') : [])
      if (unit.rest !== 'closed') step.move(unit, 'merging');
    beginLanding(step);
  },
  mergeNeed: (run, unit) =>
    run.autopilot || unit.rest === 'closed' ? null : `${shortSha(headOf(unit))} is ready to merge`,
  pullMerged: mergedByOthers,
  assistsDue: () => [],
};
