import { unitOf } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import type { Landed } from '../results.ts';
import { baseMoved, branchMoved } from '../rules/drift.ts';
import { markMerged } from '../rules/merged.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { passedMerge } from './order.ts';
import { awaitCheckout, notMerged } from './trials.ts';

/** Where BASE is a local branch, a merge that has passed is landed by moving it. There is no going back from here. */
export function beginLanding(step: Step): void {
  const passed = step.run.landing ? null : passedMerge(step.run);
  if (!passed) return;
  const { unit, sha, onto, commit } = passed;
  if (commit === onto) merged(step, unit, sha, commit);
  else step.emit({ type: 'landing-began', landing: { unit, sha, onto, commit } });
}

export function landed(step: Step, result: Landed): void {
  const { landing, passed } = step.run;
  if (!landing) return;
  const { unit, sha, onto, commit } = landing;
  step.emit({ type: 'landing-ended' });
  switch (result.kind) {
    case 'landed':
      step.emit({ type: 'base-set', sha: commit });
      if (passed && step.run.basePassed !== passed.checks)
        step.emit({ type: 'base-passed', checks: passed.checks });
      return merged(step, unit, sha, commit);
    case 'base-moved':
      if (result.head === null) return notMerged(step, unit, `the branch ${step.run.base} is gone`);
      return baseMoved(step, { expected: onto, head: result.head, lacks: [] });
    case 'moved':
      return branchMoved(step, { unit: unit ?? '', pinned: sha, head: result.head });
    case 'checked-out':
      return awaitCheckout(step, result.path);
    case 'inconclusive':
      return notMerged(step, unit, result.why);
    default:
      return unhandled(result);
  }
}

function merged(step: Step, id: string | null, sha: string, commit: string): void {
  const { run } = step;
  if (id !== null) return markMerged(step, unitOf(run, id), commit, 'ancestry verified');
  const text = `${run.base} has ${run.defaultBranch} (${shortSha(sha)}) and stands at ${shortSha(commit)}`;
  step.emit({ type: 'sync-ended', result: { kind: 'done', text } });
  step.log(null, `synced: ${text}`);
}
