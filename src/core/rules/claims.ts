import type { Claim } from '../reports.ts';
import type { Run, Unit } from '../state.ts';
import { oneLine } from '../text.ts';
import type { UnitState } from '../words.ts';

/** The states in which a unit's next builder is still to be told its task. */
const TAKES_DEBTS: UnitState[] = ['triaging', 'queued', 'held', 'stopped', 'rejected'];

/** What is wrong with a manifest, against the criteria as pinned. */
export function manifestFaults(criteria: string[], claims: Claim[]): string[] {
  const claimed = claims.map(({ id }) => id);
  return [
    ...criteria.filter((id) => !claimed.includes(id)).map((id) => `${id} is neither met nor delegated`),
    ...claimed
      .filter((id) => !criteria.includes(id))
      .map((id) => `${oneLine(id, 40)} is not a criterion of this unit`),
    ...claimed
      .filter((id, place) => claimed.indexOf(id) < place)
      .map((id) => `${oneLine(id, 40)} is listed twice`),
  ];
}

/** Why criteria cannot be handed to the units that a manifest names. */
export function delegationFaults(run: Run, unit: Unit, claims: Claim[]): string[] {
  return claims.flatMap((claim) => {
    if (claim.status !== 'delegated') return [];
    const criterion = unit.task.criteria.find(({ id }) => id === claim.id);
    const taker = run.units.get(claim.to);
    const fault = (why: string) => `${claim.id} cannot be delegated to ${oneLine(claim.to, 70)}: ${why}`;
    if (!taker) return fault('there is no such unit');
    if (taker === unit) return fault('that is this unit');
    const held = taker.task.criteria.filter(({ text }) => text === criterion?.text);
    // A repair may repeat a delegation that an earlier head made.
    const repeats = held.some(({ from }) => from?.unit === unit.id);
    // A debt that goes round in a circle, however long, is met by nobody.
    if (criterion?.from && held.length > Number(repeats)) return fault('that is where it came from');
    if (repeats) return [];
    return TAKES_DEBTS.includes(taker.state) ? [] : fault(`it is ${taker.state}, and past taking it`);
  });
}
