import type { Run, Unit } from '../state.ts';
import { hasEnded } from '../unit/states.ts';
import { holdersOf } from './line.ts';

/** For each unit that others wait for, the length of the longest chain of them. */
export function chainsBehind(run: Run): Map<string, number> {
  const chains = new Map<string, number>();
  const waitFor = (ids: string[], { id }: Unit) => {
    for (const other of ids) chains.set(other, Math.max(chains.get(other) ?? 0, (chains.get(id) ?? 0) + 1));
  };
  // Both lists have a unit after those that it waits for.
  for (const unit of [...run.units.values()].reverse()) if (!hasEnded(unit)) waitFor(unit.after, unit);
  for (const unit of [...run.queue.line.keys()].reverse().flatMap((id) => run.units.get(id) ?? []))
    waitFor(
      holdersOf(run, unit).map(({ id }) => id),
      unit,
    );
  return chains;
}

/** Those that others wait for first, and otherwise as they come. */
export function byUrgency(run: Run, units: Unit[]): Unit[] {
  if (units.length < 2) return units;
  const chains = chainsBehind(run);
  const chainOf = ({ id }: Unit) => chains.get(id) ?? 0;
  return chains.size === 0 ? units : units.toSorted((a, b) => chainOf(b) - chainOf(a));
}
