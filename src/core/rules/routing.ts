import type { Budget } from '../records.ts';
import type { Failed } from '../results.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { counted, oneLine } from '../text.ts';
import { isSpent } from './budgets.ts';
import { closeWorkers } from './ending.ts';
import { park } from './parks.ts';

/** Every failure leads back to a builder, whatever the round. They differ only in the budget they spend. */
const ROUTES = {
  verification: { budget: 'failures', says: 'verification failed' },
  review: { budget: 'rounds', says: 'review failed' },
  ci: { budget: 'failures', says: 'CI failed' },
  merge: { budget: 'failures', says: 'merge failed' },
  race: { budget: null, says: 'merge failed' },
  behind: { budget: null, says: 'it needs a newer BASE' },
} as const satisfies Record<string, { budget: Budget | null; says: string }>;

const SPENT: Record<Budget, (count: number) => string> = {
  rounds: (count) => `${counted(count, 'failed review round')} (limits.rounds)`,
  failures: (count) => `${counted(count, 'failed verification or merge attempt')} (limits.attempts)`,
  deaths: (count) => `${counted(count, 'worker')} died (limits.attempts)`,
  drifts: (count) => `its branch moved ${count} times after worker_done`,
};

export function sendBack(step: Step, unit: Unit, failure: keyof typeof ROUTES, findings: string[]): void {
  const { budget, says } = ROUTES[failure];
  const brief = findings.map(firstLine).join('; ');
  closeWorkers(step, unit, says);
  step.emit({ type: 'unit/findings-set', unit: unit.id, findings });
  step.move(unit, 'rejected');
  step.log(unit.id, `rejected: ${says} · ${brief}`);
  if (budget && !unit.head?.byHand) spend(step, unit, budget, brief);
}

export function sendBackFor(step: Step, unit: Unit, failure: 'verification' | 'merge', result: Failed): void {
  if (result.leaks) step.emit({ type: 'unit/leaks-suspected', unit: unit.id, ids: result.leaks });
  if (result.lacks) step.emit({ type: 'unit/merge-owed', unit: unit.id, sha: result.lacks });
  sendBack(step, unit, result.blameless ? 'behind' : failure, result.findings);
}

/** Counts one more, and parks the unit if that was the last that its budget and its grants allow. */
export function spend(step: Step, unit: Unit, budget: Budget, last: string): void {
  const count = unit.spent[budget] + 1;
  step.emit({ type: 'unit/spent', unit: unit.id, budget, count });
  if (!isSpent(step.run, unit, budget)) return;
  // A person's park stands, whatever its closing pane still brings in.
  const reason =
    unit.park ?? ({ class: 'needs-human', why: `${SPENT[budget](count)}; the last: ${last}` } as const);
  park(step, unit, { ...reason, spent: budget });
}

/** A finding opens with a line that can stand for it; logs and quotations follow. */
export const firstLine = (finding: string): string => oneLine(finding.trim().split('\n', 1)[0] ?? '', 300);
