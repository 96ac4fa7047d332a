import { mergePullRequest } from '../github/merging.ts';
import type { InputOf, Landed } from '../inputs.ts';
import { headOf, unitOf, unitsIn } from '../lookup.ts';
import { refused } from '../problem.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { cannot } from './dispatch.ts';
import { baseMoved, branchMoved } from './drift.ts';
import { isHeld } from './incidents.ts';
import { park } from './parks.ts';
import { retire } from './retirement.ts';
import { firstLine, sendBack } from './routing.ts';

/** Only a reviewed SHA is merged. */
export function askMerge(step: Step, unit: Unit): void {
  if (unit.state === 'merging' || unit.state === 'merged') return;
  if (unit.head && !unit.park && unit.state !== 'rejected' && unit.reviewedSha !== unit.head.sha) {
    throw refused(
      `${unit.id} is ${unit.state}, and its head ${shortSha(unit.head.sha)} has not passed review.\nOnly a reviewed SHA is merged.`,
    );
  }
  if (step.run.delivery !== 'local') return mergePullRequest(step, unit);
  if (unit.state !== 'reviewed') throw cannot('merged', unit);
  step.move(unit, 'merging');
}

export function askSync(step: Step, sha: string): void {
  if (step.run.sync) return;
  const held = whyMergesWait(step.run);
  if (held) throw refused(`Nothing can be merged: ${held}.`);
  step.emit({ type: 'sync-asked', sha });
}

export function whyMergesWait(run: Run): string | null {
  if (isHeld(run, 'merges')) return 'BASE moved outside the merge queue; to accept that: panefleet ack';
  return (
    run.baseCheckedOut &&
    `BASE is checked out in ${run.baseCheckedOut}; switch that checkout to another branch`
  );
}

/** The head of the merge queue: one at a time, in order of arrival. `sync` queues as a unit does. */
export function nextMerge(run: Run): { unit: string | null; sha: string; seq: number } | null {
  if (run.delivery !== 'local' || whyMergesWait(run)) return null;
  const [unit] = unitsIn(run, 'merging');
  if (run.sync && (!unit || run.sync.seq < unit.seq)) return { unit: null, ...run.sync };
  return unit ? { unit: unit.id, sha: headOf(unit), seq: unit.seq } : null;
}

export function mergeTried(step: Step, { unit, sha, onto, result, logs }: InputOf<'merge-tried'>): void {
  const { run } = step;
  const next = nextMerge(run);
  if (run.landing || next?.unit !== unit || next.sha !== sha || onto !== run.baseSha) return;
  if (unit && logs.length > 0) step.emit({ type: 'unit/checked', unit, sha, logs });
  switch (result.kind) {
    case 'ready':
      return step.emit({ type: 'landing-set', landing: { unit, sha, onto, commit: result.commit } });
    case 'contained':
      return merged(step, unit, sha, onto);
    case 'checked-out':
      return awaitCheckout(step, result.path);
    case 'inconclusive':
      return notMerged(step, unit, result.why);
    case 'failed':
      if (unit === null) return notMerged(step, null, result.findings.map(firstLine).join('; '));
      return sendBack(step, unitOf(run, unit), 'merge', result.findings);
  }
}

export function landed(step: Step, result: Landed): void {
  const { landing, policy } = step.run;
  if (!landing) return;
  const { unit, sha, onto, commit } = landing;
  step.emit({ type: 'landing-set', landing: null });
  switch (result.kind) {
    case 'landed':
      step.emit({ type: 'base-set', sha: commit });
      if (step.run.basePassed !== policy.checks) step.emit({ type: 'base-passed', checks: policy.checks });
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
  }
}

/** Records a merge that has been proven, however it was delivered. */
export function markMerged(step: Step, unit: Unit, commit: string, proof: string): void {
  step.emit({ type: 'unit/merged', unit: unit.id, commit });
  step.move(unit, 'merged');
  step.log(
    unit.id,
    `MERGED=t ${shortSha(headOf(unit))} into ${step.run.base} at ${shortSha(commit)}, ${proof}`,
  );
  retire(step, unit);
}

function merged(step: Step, id: string | null, sha: string, commit: string): void {
  const { run } = step;
  if (id !== null) return markMerged(step, unitOf(run, id), commit, 'ancestry verified');
  const text = `${run.base} has ${run.defaultBranch} (${shortSha(sha)}) and stands at ${shortSha(commit)}`;
  step.emit({ type: 'sync-ended', ok: true, text });
  step.log(null, `synced: ${text}`);
}

/** No builder can mend these, so they go to a person. */
function notMerged(step: Step, id: string | null, why: string): void {
  if (id !== null)
    return park(step, unitOf(step.run, id), { class: 'needs-human', why: `it could not be merged: ${why}` });
  step.emit({ type: 'sync-ended', ok: false, text: why });
  step.log(null, `sync failed, and BASE is as it was: ${why}`);
}

function awaitCheckout(step: Step, path: string): void {
  step.emit({ type: 'base-checked-out', path });
  step.log(null, `merges wait: ${whyMergesWait(step.run)}`);
}
