import { headOf } from '../lookup.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { retire } from './retirement.ts';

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
