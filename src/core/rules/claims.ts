import type { Criterion, Task } from '../records.ts';
import type { Claim } from '../reports.ts';
import type { Run, Unit } from '../state.ts';
import { oneLine } from '../text.ts';
import { allows } from '../unit/states.ts';
import { byId } from './task.ts';

/** What is wrong with a manifest, against the criteria as pinned. */
export function manifestFaults(criteria: string[], claims: Claim[]): string[] {
  const wanted = new Set(criteria);
  const claimed = new Set<string>();
  const faults = claims.flatMap(({ id }) => {
    if (claimed.has(id)) return `${oneLine(id, 40)} is listed twice`;
    claimed.add(id);
    return wanted.has(id) ? [] : `${oneLine(id, 40)} is not a criterion of this unit`;
  });
  const unproven = claims.filter(
    (claim) => claim.status === 'met' && wanted.has(claim.id) && !claim.evidence?.trim(),
  );
  faults.push(...unproven.map(({ id }) => `${id} is called met with no evidence; say how you know`));
  const missing = criteria.filter((id) => !claimed.has(id));
  return [...missing.map((id) => `${id} is neither met nor delegated`), ...faults];
}

/** Why criteria cannot be handed to the units that a manifest names. */
export function delegationFaults(run: Run, unit: Unit, claims: Claim[]): string[] {
  return [...delegations(unit, claims)].flatMap(([to, criteria]) => {
    const taker = run.units.get(to);
    const held = taker?.task.criteria ?? [];
    // A repair may repeat a delegation that an earlier head made.
    const repeated = new Set(held.flatMap(({ text, from }) => (from?.unit === unit.id ? text : [])));
    const own = new Set(held.flatMap(({ text, from }) => (from?.unit === unit.id ? [] : text)));
    return criteria.flatMap(({ id, text, from }) => {
      const fault = (why: string) => `${id} cannot be delegated to ${oneLine(to, 70)}: ${why}`;
      if (!taker) return fault('there is no such unit');
      if (taker === unit) return fault('that is this unit');
      // A debt that goes round in a circle, however long, is met by nobody.
      if (from && (own.has(text) || givers(run, from.unit, text).has(to)))
        return fault('that is where it came from');
      return repeated.has(text) || allows(taker, 'debt')
        ? []
        : fault(`it is ${taker.state}, and past taking it`);
    });
  });
}

/** The units that a debt has come through, from `last` back. */
function givers(run: Run, last: string, debt: string): Set<string> {
  const units = new Set([last]);
  for (const id of units) {
    const task = run.units.get(id)?.task;
    for (const giver of (task && giversByDebt(task).get(debt)) ?? []) units.add(giver);
  }
  return units;
}

/** A manifest may hand on 10,000 debts, and each is looked up. A task is replaced, never changed. */
const indexed = new WeakMap<Task, Map<string, string[]>>();

function giversByDebt(task: Task): Map<string, string[]> {
  const known = indexed.get(task);
  if (known) return known;
  const byDebt = new Map<string, string[]>();
  for (const { text, from } of task.criteria)
    if (from) byDebt.set(text, [...(byDebt.get(text) ?? []), from.unit]);
  indexed.set(task, byDebt);
  return byDebt;
}

/** The unit's criteria that a manifest hands on, by the unit that is to take them. */
export function delegations(unit: Unit, claims: Claim[]): Map<string, Criterion[]> {
  const criteria = byId(unit.task.criteria);
  const takers = new Map<string, Criterion[]>();
  for (const claim of claims) {
    const criterion = criteria.get(claim.id);
    if (claim.status === 'delegated' && criterion && !takers.get(claim.to)?.push(criterion))
      takers.set(claim.to, [criterion]);
  }
  return takers;
}
