import { pathsToLookAt } from '../protocol/trouble.ts';
import { forget, isGone, listedFleets, namesOf } from '../storage/fleet-list.ts';
import type { FleetPaths } from '../storage/paths.ts';

type Listener = { add(fleet: FleetPaths): void; name(key: string, name: string): void };

/** Gives the function to call each second, which tells of the user's fleets that it has not told of yet. */
export function roster(listener: Listener): () => void {
  const known = new Map<string, FleetPaths>();
  return () => {
    const before = known.size;
    for (const listed of listedFleets(known)) {
      const fleet = pathsToLookAt(listed);
      known.set(listed.entry, fleet);
      listener.add(fleet);
      if (isGone(listed)) forget(listed);
    }
    if (known.size === before) return;
    const fleets = [...known.values()];
    const names = namesOf(fleets.map(({ main }) => main));
    for (const [index, fleet] of fleets.entries()) listener.name(fleet.name, names[index] ?? '');
  };
}
