import { standingOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import type { Park } from '../records.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { oneLine } from '../text.ts';
import { STATES } from '../unit/states.ts';
import { needsGrant } from './budgets.ts';
import { closeWorkers, requireNotLanding } from './ending.ts';
import { raiseIncident, withdrawIncidents } from './incidents.ts';

/** A debt ends only with a person's knowledge. */
export function park(step: Step, unit: Unit, reason: Omit<Park, 'from'>): void {
  setAside(step, unit, reason);
  const debts = unit.task.criteria.flatMap(({ text, from }) =>
    from && !step.run.dropped.has(from.unit) ? `${from.id} of ${from.unit} (${oneLine(text, 80)})` : [],
  );
  if (debts.length === 0 || reason.class === 'needs-human') return;
  const text = `it parked ${reason.class}, so nobody meets ${debts.join(', ')}. To have that done: panefleet unpark ${unit.id}`;
  raiseIncident(step, { unit: unit.id, cause: 'debt', of: unit.id, text });
}

function setAside(step: Step, unit: Unit, reason: Omit<Park, 'from'>): void {
  closeWorkers(step, unit, 'its unit was parked');
  step.emit({ type: 'unit/parked', unit: unit.id, park: { ...reason, from: standingOf(unit) } });
  step.log(unit.id, `parked ${reason.class}: ${reason.why}`);
}

export function unpark(step: Step, unit: Unit, why: string): void {
  withdrawIncidents(step, ({ cause, of }) => cause === 'debt' && of === unit.id);
  step.emit({ type: 'unit/unparked', unit: unit.id, to: STATES[standingOf(unit)].unparksTo });
  step.log(unit.id, `unparked to ${unit.state}: ${why}`);
}

export function parkByPerson(
  step: Step,
  unit: Unit,
  { class: kind, why }: Pick<Park, 'class' | 'why'>,
  by: string,
): void {
  requireNotLanding(step.run, unit);
  const merged = unit.mergeCommit !== null;
  if (merged && kind !== 'code-closed')
    throw refused(`${unit.id} is merged, so it can be parked only as code-closed.`);
  if (!merged && kind === 'code-closed') {
    throw refused(`code-closed is for merged work, and ${unit.id} is ${unit.state}.\nChoose another class.`);
  }
  // Parking it anew must not be a way round a budget that ran out, nor lose what a worker asked.
  const { spent, questions, options, plan } = unit.park ?? {};
  step.log(unit.id, `park decided by ${by}`);
  setAside(step, unit, {
    class: kind,
    why,
    ...(spent && { spent }),
    ...(questions && { questions }),
    ...(options && { options }),
    ...(plan && { plan }),
  });
}

export function unparkByPerson(step: Step, unit: Unit, by: string): void {
  requireUnparkable(step, unit);
  unpark(step, unit, `by ${by}`);
}

/** A budget bends only by a recorded grant. */
export function requireUnparkable(step: Step, unit: Unit): void {
  const { id, state, park } = unit;
  if (!park) throw refused(`${id} is ${state}, not parked.`);
  if (needsGrant(step.run, unit))
    throw refused(`${id} has spent its budget: ${park.why}\nFor one more: panefleet grant ${id} --why TEXT`);
}

/** Buys exactly one more of whatever ran out; ahead of that, one more round. */
export function grant(step: Step, unit: Unit, why: string, by: string): void {
  if (unit.mergeCommit) throw refused(`${unit.id} is merged, and needs no grant.`);
  grantOneMore(step, unit, why, by);
  if (unit.park?.spent) unpark(step, unit, 'granted');
}

export function grantOneMore(step: Step, unit: Unit, why: string, by: string): void {
  const budget = unit.park?.spent ?? 'rounds';
  step.emit({ type: 'unit/granted', unit: unit.id, grant: { budget, by, why } });
  step.log(unit.id, `grant of one more ${budget === 'rounds' ? 'round' : 'attempt'} by ${by}: ${why}`);
}
