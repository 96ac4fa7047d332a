import type { GithubInput } from '../delivery/inputs.ts';
import { wakingTime } from '../lookup.ts';
import type { Step } from '../step.ts';

/** A fault is named once, and so is its end. Nothing local waits for either. */
export function faultSeen(step: Step, fault: Extract<GithubInput, { type: 'github/fault' }>['fault']): void {
  const known = step.run.github.fault;
  if (known?.kind === fault?.kind) return;
  const since = known?.since ?? wakingTime(step.run, step.now);
  step.emit(
    fault ? { type: 'github/fault-seen', fault: { ...fault, since } } : { type: 'github/fault-ended' },
  );
  step.log(null, fault ? `${fault.text} The local fleet carries on.` : 'GitHub answers again');
}

/** An outage is waited out for as long as CI would be. It is still tried after that, but no longer waited for. */
export function outlastFault(step: Step): void {
  const { fault } = step.run.github;
  if (fault && !fault.stuck && isOverdue(step, fault.since))
    step.emit({ type: 'github/fault-seen', fault: { ...fault, stuck: true } });
}

export function isOverdue({ run, now }: Step, since: number): boolean {
  const { ciMinutes } = run.policy.limits;
  return ciMinutes !== null && wakingTime(run, now) - since >= ciMinutes * 60_000;
}
