import { panesOf, standingOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import { list } from '../prompts/parts.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { awaits } from '../unit/states.ts';
import { unpark } from './parks.ts';

export const leakFinding = (unit: string, leaks: string[]): string =>
  `its commits hold ${leaks[0]}. If that is made up: panefleet trust ${unit}

${list(leaks.slice(0, 20))}

A later commit that removes it leaves it in the history. Go back with \`git reset --soft\` to the last commit before it, take it out, and commit again. Have a test put a made-up secret together when it runs. Only a person can let one through.`;

/** Lets through what the unit's last refused head held. If no builder is mending that, the head is verified again. */
export function allowLeaks(step: Step, unit: Unit, by: string): void {
  if (unit.leaks.suspected.length === 0) throw refused(`No head of ${unit.id} was refused for a secret.`);
  step.emit({ type: 'unit/leaks-allowed', unit: unit.id });
  step.log(unit.id, `what looked like a secret is let through by ${by}`);
  if (!unit.head || panesOf(unit).length > 0 || !awaits({ state: standingOf(unit) }, 'builder')) return;
  if (unit.park) unpark(step, unit, `by ${by}`);
  step.move(unit, 'verifying');
}
