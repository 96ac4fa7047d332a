import type { Head } from '../records.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { closeWorkers } from './ending.ts';

/** Voids all that was found of a unit, and has this head verified. */
export function verifyHead(step: Step, unit: Unit, head: Head, why: string): void {
  closeWorkers(step, unit, why);
  step.emit({ type: 'unit/verdicts-voided', unit: unit.id });
  step.emit({ type: 'unit/head-pinned', unit: unit.id, head });
  step.move(unit, 'verifying');
}

/** The same for a commit that inherits what was said of the last head. */
export function verifyAgain(step: Step, unit: Unit, sha: string, why: string): void {
  const { byHand, ...said }: Omit<Head, 'sha'> = unit.head ?? { summary: '', claims: [] };
  verifyHead(step, unit, { ...said, sha, ...(byHand && sha === unit.head?.sha && { byHand }) }, why);
}
