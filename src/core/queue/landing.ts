import { unitOf } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import type { Landed } from '../results.ts';
import { baseMoved, branchMoved } from '../rules/drift.ts';
import { markMerged } from '../rules/merged.ts';
import type { Step } from '../step.ts';
import { counted, shortSha } from '../text.ts';
import { growBatches } from './batches.ts';
import type { Landing } from './events.ts';
import { passedBatch } from './order.ts';
import { landingTip, tipOf } from './state.ts';
import { awaitCheckout, notMerged, turnRed } from './trials.ts';

/** Where BASE is a local branch, a batch that has passed is landed by moving it. There is no going back from here. */
export function beginLanding(step: Step): void {
  const batch = step.run.landing ? undefined : passedBatch(step.run);
  if (!batch) return;
  const { entries, commits, onto } = batch;
  const merges = entries.map(({ unit, sha }, place) => ({ unit, sha, commit: commits[place] ?? onto }));
  if (tipOf(batch) !== onto) return step.emit({ type: 'queue/landing-began', landing: { onto, merges } });
  step.emit({ type: 'queue/batch-landed', batch: batch.id });
  recordMerges(step, { onto, merges });
}

export function landed(step: Step, result: Landed): void {
  const { run } = step;
  const { landing } = run;
  if (!landing) return;
  const { onto, merges } = landing;
  // A journal of the first format has landings, and no batches.
  const batch = run.queue.batches.find((each) => tipOf(each) === landingTip(landing));
  const fail = (why: string) =>
    batch && merges.length > 1 ? turnRed(step, batch, why) : notMerged(step, merges[0]?.unit ?? null, why);
  step.emit({ type: 'queue/landing-ended' });
  switch (result.kind) {
    case 'landed':
      step.emit({ type: 'base-set', sha: landingTip(landing) });
      if (batch) {
        step.emit({ type: 'queue/batch-landed', batch: batch.id });
        if (run.basePassed !== batch.checks) step.emit({ type: 'base-passed', checks: batch.checks });
        growBatches(step);
      }
      return recordMerges(step, landing);
    case 'base-moved':
      if (result.head === null) return fail(`the branch ${run.base} is gone`);
      return baseMoved(step, { expected: onto, head: result.head, lacks: [] });
    case 'moved':
      return branchMoved(step, result);
    case 'checked-out':
      return awaitCheckout(step, result.path);
    case 'inconclusive':
      return fail(result.why);
    default:
      return unhandled(result);
  }
}

function recordMerges(step: Step, { merges }: Landing): void {
  const { run } = step;
  const batch = merges.length > 1 ? `, in a batch of ${counted(merges.length, 'unit')}` : '';
  for (const { unit, sha, commit } of merges) {
    if (unit !== null) {
      markMerged(step, unitOf(run, unit), commit, `ancestry verified${batch}`);
      continue;
    }
    const text = `${run.base} has ${run.sync?.branch} (${shortSha(sha)}) and stands at ${shortSha(commit)}`;
    step.emit({ type: 'sync-ended', result: { kind: 'done', text } });
    step.log(null, `synced: ${text}`);
  }
}
