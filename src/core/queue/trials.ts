import type { InputOf } from '../inputs.ts';
import { unitOf } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import { park } from '../rules/parks.ts';
import { awaitBase } from '../rules/red-base.ts';
import { firstLine, sendBackFor } from '../rules/routing.ts';
import type { Step } from '../step.ts';
import { isCurrent, whyMergesWait } from './order.ts';

export function mergeTried(step: Step, tried: InputOf<'merge-tried'>): void {
  const { run } = step;
  const { unit, sha, onto, seq, checks, result, logs } = tried;
  if (run.landing || !isCurrent(run, tried)) return;
  if (unit && logs.length > 0) step.emit({ type: 'unit/checked', unit, sha, logs });
  switch (result.kind) {
    case 'ready':
      if (result.flake) step.log(unit, `the merged result passed on a retry: ${result.flake}`);
      return step.emit({
        type: 'merge-passed',
        landing: { unit, sha, onto, commit: result.commit },
        seq,
        checks,
      });
    case 'base-red':
      if (unit === null) return notMerged(step, null, `BASE is red, and stays so with it: ${result.why}`);
      return awaitBase(step, unitOf(run, unit), result.why);
    case 'checked-out':
      return awaitCheckout(step, result.path);
    case 'inconclusive':
      return notMerged(step, unit, result.why);
    case 'failed':
      if (unit === null) return notMerged(step, null, result.findings.map(firstLine).join('; '));
      return sendBackFor(step, unitOf(run, unit), 'merge', result);
    default:
      return unhandled(result);
  }
}

/** No builder can mend these, so they go to a person. */
export function notMerged(step: Step, id: string | null, why: string): void {
  if (id !== null)
    return park(step, unitOf(step.run, id), { class: 'needs-human', why: `it could not be merged: ${why}` });
  step.emit({ type: 'sync-ended', result: { kind: 'failed', text: why } });
  step.log(null, `sync failed, and BASE is as it was: ${why}`);
}

export function awaitCheckout(step: Step, path: string): void {
  step.emit({ type: 'base-checked-out', path });
  step.log(null, `merges wait: ${whyMergesWait(step.run)}`);
}
