import { configDiff, isSame } from '../config-change.ts';
import type { InputOf } from '../inputs.ts';
import { headOf, standingOf } from '../lookup.ts';
import { isLanding } from '../queue/state.ts';
import type { Cap } from '../records.ts';
import type { Step } from '../step.ts';
import { hasEnded, isPinned } from '../unit/states.ts';
import { verifyAgain } from './heads.ts';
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

export function configRead(step: Step, { policy, error, change }: InputOf<'config-read'>): void {
  const { run } = step;

  if (error === run.configError && isSame(policy, run.policy) && isSame(change ?? null, run.configChange))
    return;
  const protectsMore = policy.protect?.some((glob) => !run.policy.protect?.includes(glob));
  if (error !== run.configError) step.log(null, error ?? 'panefleet.json is in force again');
  const moved = configDiff(run.policy.limits, policy.limits).filter((line) => line.startsWith('+'));
  if (moved.length > 0) step.log(null, `limits changed: ${moved.map((line) => line.slice(2)).join(', ')}`);
  if (policy.checks !== run.policy.checks) {
    step.log(null, policy.checks ? 'the checks have changed' : 'no checks are configured any more');
  }
  step.emit({ type: 'configured', policy, error, ...(change && { change }) });
  for (const unit of protectsMore ? run.units.values() : []) {
    const standing = { state: standingOf(unit) };
    if (!unit.evidence || hasEnded(standing) || !isPinned(standing) || isLanding(run, unit)) continue;
    step.log(unit.id, 'more files are protected now, so its head is verified afresh');
    verifyAgain(step, unit, headOf(unit), 'more files are protected');
  }
}
