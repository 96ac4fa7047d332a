import type { Budget } from '../records.ts';
import type { Run, Unit } from '../state.ts';

const MOST_DRIFTS = 3;

export function isSpent(run: Run, unit: Unit, budget: Budget): boolean {
  const { rounds, attempts } = run.policy.limits;
  const limit = { rounds, failures: attempts, deaths: attempts, drifts: MOST_DRIFTS }[budget];
  const granted = unit.grants.filter((grant) => grant.budget === budget).length;
  return limit !== null && unit.spent[budget] >= limit + granted;
}

export function needsGrant(run: Run, unit: Unit): boolean {
  const spent = unit.park?.spent;
  return spent !== undefined && spent !== 'limit' && isSpent(run, unit, spent);
}
