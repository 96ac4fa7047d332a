import type { Cap, Policy } from '../records.ts';
import type { Step } from '../step.ts';
import { describeCap, isSameCap } from './slots.ts';

/** A changed cap applies at once. A lowered one closes nothing: it only keeps new panes from starting. */
export function capRead(step: Step, { builders, reviewers, total }: Cap): void {
  const cap = { builders, reviewers, total };
  const before = describeCap(step.run.cap);
  const changed = !isSameCap(cap, step.run.cap);
  if (!changed && step.run.capError === null) return;
  step.emit({ type: 'cap-set', cap });
  step.log(
    null,
    changed ? `cap changed to ${describeCap(cap)}, from ${before}` : 'the header can be read again',
  );
}

export function capUnreadable(step: Step, why: string): void {
  if (step.run.capError === why) return;
  step.emit({ type: 'cap-unreadable', why });
  step.log(null, `dispatch is held, because the header cannot be read: ${why}`);
}

export function configRead(step: Step, policy: Policy, error: string | null): void {
  const { run } = step;
  if (error === run.configError && JSON.stringify(policy) === JSON.stringify(run.policy)) return;
  if (error !== run.configError) step.log(null, error ?? 'panefleet.json is in force again');
  if (policy.checks !== run.policy.checks) {
    step.log(null, policy.checks ? 'the checks have changed' : 'no checks are configured any more');
  }
  step.emit({ type: 'configured', policy, error });
}
