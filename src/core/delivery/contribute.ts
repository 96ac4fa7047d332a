import { awaitingAssist, followAssist } from '../github/assists.ts';
import { mergedByOthers } from '../github/merging.ts';
import { followPull } from '../github/pulls.ts';
import { isPublished } from '../github/standing.ts';
import { refused } from '../problem.ts';
import type { Run, Unit } from '../state.ts';
import type { UnitState } from '../unit/states.ts';
import type { Delivery } from './interface.ts';

/** Work is offered to someone else's repository, and ends there as an open pull request. */
export const contribute: Delivery = {
  askMerge() {
    throw refused(`Under "contribute" panefleet merges nothing: that is for the repository's maintainers.`);
  },
  advance(step) {
    for (const unit of step.run.units.values()) {
      followPull(step, unit, stateWithPull);
      followAssist(step, unit);
    }
  },
  mergeNeed: () => null,
  pullMerged(step, unit, merge) {
    if (unit.state !== 'delivered') return mergedByOthers(step, unit, merge);
    step.log(unit.id, `pull request #${merge.number} was accepted upstream, and is no longer followed`);
  },
  assistsDue: awaitingAssist,
};

const stateWithPull = (_: Run, unit: Unit): UnitState =>
  isPublished(unit) && unit.github.pull?.state !== 'closed' ? 'delivered' : 'checking';
