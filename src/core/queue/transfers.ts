import { modeOf } from '../delivery/modes.ts';
import { refused } from '../problem.ts';
import type { Transfer } from '../records.ts';
import { hasIncident } from '../rules/incidents.ts';
import type { Run } from '../state.ts';
import type { Step } from '../step.ts';
import { whyMergesWait } from './order.ts';

// The two ways between BASE and the default branch. Both are a person's acts, never autopilot's.

export function askSync(step: Step, sha: string): void {
  requireOwnBase(step.run);
  if (step.run.sync) return;
  const held = whyMergesWait(step.run);
  if (held) throw refused(`Nothing can be merged: ${held}.`);
  step.emit({ type: 'sync-asked', sha });
}

export function askPromotion(step: Step, by: string): void {
  const { run } = step;
  requireOwnBase(run);
  if (hasIncident(run, 'base-moved')) throw refused(`Nothing was promoted: ${whyMergesWait(run)}`);
  if (!run.promotion) step.emit({ type: 'promotion-asked', sha: run.baseSha, by });
}

export function promoted(step: Step, { seq, result }: { seq: number; result: Transfer }): void {
  const { promotion } = step.run;
  if (promotion?.seq !== seq) return;
  step.emit({ type: 'promotion-ended', result });
  if (result.kind === 'done') step.log(null, `promoted by ${promotion.by}: ${result.text}`);
}

/** The next supervisor must not move a person's branch when they have long gone on to something else. */
export function dropPromotion(step: Step, why: string): void {
  const { promotion } = step.run;
  if (promotion) promoted(step, { seq: promotion.seq, result: { kind: 'failed', text: why } });
}

export function requireOwnBase(run: Run): void {
  if (modeOf(run).ownsBase) return;
  throw refused(
    `Under ${run.delivery} delivery BASE is the remote's ${run.base}, so there is nothing to sync or promote.`,
  );
}
