import { checkFacts, standingWord } from '../evidence.ts';
import type { InputOf } from '../inputs.ts';
import { unitOf } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import { proposalOf } from '../proposal.ts';
import type { Criterion, Evidence } from '../records.ts';
import type { FinalReport } from '../reports.ts';
import type { Verification } from '../results.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { accountFor, testChangeLines, unexplained } from '../tests/account.ts';
import { counted, shortSha } from '../text.ts';
import { delegationFaults, delegations, manifestFaults } from './claims.ts';
import { branchMoved } from './drift.ts';
import { park } from './parks.ts';
import { awaitBase } from './red-base.ts';
import { sendBack, sendBackFor } from './routing.ts';
import { describeCriteria, withCriteria } from './task.ts';

/** Pins the head. The manifest is judged here; git and the checks are asked next. */
export function builderReported(step: Step, unit: Unit, done: Extract<FinalReport, { kind: 'done' }>): void {
  const { kind, title, description, subject, ...said } = done;
  const head = { ...said, ...proposalOf(unit.head, { title, description, subject }) };
  const { summary, claims } = head;
  step.emit({ type: 'unit/head-pinned', unit: unit.id, head });
  if (summary) step.log(unit.id, `builder says: ${summary}`);
  const criteria = unit.task.criteria.map(({ id }) => id);
  const faults = [...manifestFaults(criteria, claims), ...delegationFaults(step.run, unit, claims)];
  if (faults.length > 0) return sendBack(step, unit, 'verification', faults);
  for (const [to, debts] of delegations(unit, claims)) delegate(step, unit, unitOf(step.run, to), debts);
  step.move(unit, 'verifying');
}

export function verified(step: Step, { unit: id, sha, result, logs }: InputOf<'verified'>): void {
  const unit = step.run.units.get(id);
  if (unit?.state !== 'verifying' || unit.head?.sha !== sha) return;
  if (logs.length > 0) step.emit({ type: 'unit/checked', unit: id, sha, logs });
  switch (result.kind) {
    case 'passed':
      return passed(step, unit, result);
    case 'failed':
      return sendBackFor(step, unit, 'verification', result);
    case 'base-red':
      return awaitBase(step, unit, result.why);
    case 'inconclusive':
      return park(step, unit, {
        class: 'needs-human',
        why: `${shortSha(sha)} could not be verified: ${result.why}`,
      });
    case 'moved':
      return branchMoved(step, { unit: id, pinned: sha, head: result.head, byHand: result.byHand });
    default:
      return unhandled(result);
  }
}

function passed(step: Step, unit: Unit, result: Extract<Verification, { kind: 'passed' }>): void {
  const { testChanges } = result;
  const tests = accountFor(unit, testChanges);
  if (testChanges.length > 0 && !tests)
    return sendBack(step, unit, 'verification', [unexplained(testChanges)]);
  const evidence = { ...result.evidence, ...(tests && { tests }) };
  step.emit({ type: 'unit/verified', unit: unit.id, evidence });
  step.log(unit.id, `BUILD_DONE=t ${describe(unit, evidence)}`);
  if (evidence.flake) step.log(unit.id, `flaky: ${evidence.flake}`);
  if (tests) step.log(unit.id, testChangeLines(tests).join(' · '));
  step.move(unit, 'built');
}

function delegate(step: Step, unit: Unit, taker: Unit, debts: Criterion[]): void {
  const task = withCriteria(
    taker.task,
    debts.map(({ id, text }) => ({ text, from: { unit: unit.id, id } })),
  );
  const taken = task.criteria.slice(taker.task.criteria.length);
  if (taken.length > 0) step.emit({ type: 'unit/task-set', unit: taker.id, task });
  for (const { id, text, from } of taken)
    step.log(unit.id, `${from?.id} delegated to ${taker.id}, as its ${id}: ${text}`);
}

function describe({ task, head }: Unit, evidence: Evidence): string {
  const delegated =
    head?.claims.flatMap((claim) => (claim.status === 'delegated' ? `${claim.id} to ${claim.to}` : [])) ?? [];
  const met = delegated.length > 0 ? ` met or delegated (${delegated.join(', ')})` : ' met';
  return [
    `${standingWord(evidence)}: head ${shortSha(head?.sha ?? '')}`,
    counted(evidence.commits, 'commit'),
    'author ok',
    describeCriteria(task) + (task.criteria.length > 0 ? met : ''),
    ...checkFacts(evidence),
  ].join(', ');
}
