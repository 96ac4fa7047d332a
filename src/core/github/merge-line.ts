import { headOf, unitsIn } from '../lookup.ts';
import { park } from '../rules/parks.ts';
import { sendBack } from '../rules/routing.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import type { UnitInput } from './inputs.ts';

/** Pull requests are merged, or handed to a merge queue, one at a time and in order of arrival. */
export const firstInLine = (run: Run): Unit | undefined =>
  run.delivery === 'pr' ? unitsIn(run, 'merging').find(({ github }) => !github.pull?.queue) : undefined;

export const hasChecks = ({ policy }: Run, { task }: Unit): boolean =>
  policy.checks !== null || task.verification.length > 0;

/** The checks of a merged result take their seq with verifications, under `parallelChecks`. */
export function waitsInLine(run: Run, unit: Unit): boolean {
  if (unit.state !== 'merging' || unit.github.pull?.queue) return false;
  if (firstInLine(run) !== unit) return true;
  const ahead = unitsIn(run, 'verifying').filter(({ seq }) => seq < unit.seq);
  return hasChecks(run, unit) && ahead.length >= (run.policy.limits.parallelChecks ?? Infinity);
}

/** Two heads that pass alone may fail together, and CI has seen each only alone. */
export function mergeChecked(step: Step, unit: Unit, checked: UnitInput<'github/merge-checked'>): void {
  const { sha, onto, result, logs } = checked;
  if (unit.state !== 'merging' || headOf(unit) !== sha) return;
  if (logs.length > 0) step.emit({ type: 'unit/checked', unit: unit.id, sha, logs });
  if (result.kind === 'inconclusive')
    return park(step, unit, { class: 'needs-human', why: `it could not be merged: ${result.why}` });
  if (result.kind === 'passed') return;
  const advice = `Run "git merge ${onto}", mend the result and commit. Do not rebase.`;
  const findings = result.findings.map((finding) => `merged with ${step.run.base}, ${finding}\n\n${advice}`);
  sendBack(step, unit, 'merge', findings);
}
