import { usesGithub } from '../github/census.ts';
import { outlastFault } from '../github/faults.ts';
import { note } from '../github/note.ts';
import { forgetQuestion } from '../github/questions.ts';
import { refused } from '../problem.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { contribute } from './contribute.ts';
import type { Delivery } from './interface.ts';
import { local } from './local.ts';
import type { Mode } from './modes.ts';
import { pr } from './pr.ts';

const DELIVERIES: Record<Mode, Delivery> = { local, pr, contribute };

export const deliveryOf = (run: Run): Delivery => DELIVERIES[run.delivery];

/** Only a reviewed SHA is merged. */
export function askMerge(step: Step, unit: Unit): void {
  if (unit.state === 'merging' || unit.state === 'merged') return;
  if (unit.head && !unit.park && unit.state !== 'rejected' && unit.reviewedSha !== unit.head.sha) {
    throw refused(
      `${unit.id} is ${unit.state}, and its head ${shortSha(unit.head.sha)} has not passed review.\nOnly a reviewed SHA is merged.`,
    );
  }
  deliveryOf(step.run).askMerge(step, unit);
}

/** Issues can be a run's backlog under any delivery. */
export function advanceDelivery(step: Step): void {
  const { run } = step;
  if (usesGithub(run)) {
    outlastFault(step);
    for (const unit of run.units.values()) {
      // Autopilot would not have started this builder, so a person did.
      if (unit.state === 'building' && unit.github.stranger)
        note(step, { type: 'github/issue-accepted', unit: unit.id });
      forgetQuestion(step, unit);
    }
  }
  deliveryOf(run).advance(step);
}

/** After `stop`, no pane starts unasked. */
export function stopDelivery(step: Step): void {
  for (const unit of step.run.units.keys()) note(step, { type: 'github/assist-cancelled', unit });
}
