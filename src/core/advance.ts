import { advanceDelivery } from './delivery/delivery.ts';
import { moveHouse } from './hosts/homes.ts';
import { followHosts } from './hosts/links.ts';
import { advanceQueue } from './queue/decide.ts';
import { closeLimited } from './rules/accounts.ts';
import { runAutopilot } from './rules/autopilot.ts';
import { followDependencies } from './rules/dependencies.ts';
import { enforceBudgets } from './rules/limits.ts';
import { keepOutcome } from './rules/outcome.ts';
import { followRedBase } from './rules/red-base.ts';
import { concludeRounds } from './rules/reviews.ts';
import { startWorkers } from './rules/starting.ts';
import { freezeTriage } from './rules/triage.ts';
import { giveWayToWork } from './rules/waiting.ts';
import type { Step } from './step.ts';

const RULES = [
  followHosts,
  enforceBudgets,
  closeLimited,
  followRedBase,
  followDependencies,
  freezeTriage,
  concludeRounds,
  advanceDelivery,
  runAutopilot,
  advanceQueue,
  moveHouse,
  startWorkers,
  giveWayToWork,
];

/** Does all that needs no further input, until nothing more follows. */
export function advance(step: Step): void {
  let before: number;
  do {
    before = step.events.length;
    for (const rule of RULES) rule(step);
  } while (step.events.length > before);
  keepOutcome(step);
}
