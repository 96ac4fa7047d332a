import { describeRefusal, isSameRefusal } from '../allowances.ts';
import type { CommandOf } from '../commands.ts';
import { unitOf, workersOf } from '../lookup.ts';
import type { Refusal } from '../reports.ts';
import { converses } from '../roles.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import type { RefusalView } from '../view/types.ts';
import { restart, tellNext } from './conversations.ts';
import { unpark } from './parks.ts';

/** An agent that sweeps a network or a disk must not fill the journal. */
const MOST_REFUSALS = 50;
const LONGEST_NAME = 2000;

export function refusalMet(
  step: Step,
  attempt: Attempt,
  { refusal, asking }: { refusal: Refusal; asking?: boolean },
): void {
  if (refusal.name.length > LONGEST_NAME) return;
  if (asking) return step.emit({ type: 'attempt/wanted', attempt: attempt.key, refusal });
  const unit = unitOf(step.run, attempt.unit);
  if (wasRefused(unit, refusal) || unit.refusals.length >= MOST_REFUSALS) return;
  step.emit({ type: 'unit/refused', unit: unit.id, refusal });
  step.log(unit.id, `the ${attempt.role} was refused: ${describeRefusal(refusal)}`);
}

/** With no unit it is for the repository, whose config has it already. */
export function allow(step: Step, { refusals, unit: id }: CommandOf<'allow'>, by: string): void {
  const { run } = step;
  if (id === undefined)
    step.log(null, `allowed for the repository by ${by}: ${refusals.map(describeRefusal).join(', ')}`);
  for (const unit of id === undefined ? run.units.values() : [unitOf(run, id)]) {
    const met = refusals.filter((refusal) => wasRefused(unit, refusal));
    const goesOn = met.length > 0 && refusalsBehind(unit).length > 0;
    for (const refusal of id === undefined ? met : refusals) grantRefusal(step, unit, refusal, by);
    if (goesOn) unpark(step, unit, 'allowed');
    // A sandbox is fixed when its pane starts.
    for (const attempt of met.length > 0 ? workersOf(unit) : [])
      if (
        converses(attempt) &&
        (attempt.conversation || !attempt.pane) &&
        !attempt.attached &&
        !attempt.asked
      )
        restart(step, unit, attempt, 'it was allowed more');
  }
}

export function grantRefusal(step: Step, unit: Unit, { what, name }: Refusal, by: string): void {
  const refusal = { what, name };
  step.emit({ type: 'unit/allowed', unit: unit.id, refusal });
  step.log(unit.id, `allowed by ${by}: ${describeRefusal(refusal)}`);
  tellNext(step, unit, `You may now ${describeRefusal(refusal)}, which was refused before.`);
}

/** What the worker that parked the unit was refused, if it parked with no question and no limit. */
export function refusalsBehind({ park, refusals, attempts }: Unit): Refusal[] {
  const stands = park?.class === 'needs-human' && !park.spent && !park.questions && !park.dependency;
  return stands && (attempts.length === 0 || attempts.at(-1)?.end?.kind === 'parked') ? refusals : [];
}

/** Each once, oldest first. */
export function openRefusals(run: Run): RefusalView[] {
  const found = new Map<string, RefusalView>();
  for (const { id, refusals } of run.units.values()) {
    for (const { what, name, at } of refusals) {
      const known = found.get(`${what} ${name}`) ?? { what, name, units: [], since: at };
      found.set(`${what} ${name}`, {
        ...known,
        units: [...known.units, id],
        since: Math.min(known.since, at),
      });
    }
  }
  return [...found.values()].sort((a, b) => a.since - b.since);
}

const wasRefused = (unit: Unit, refusal: Refusal): boolean =>
  unit.refusals.some((each) => isSameRefusal(each, refusal));
