import type { FleetView } from '../core/view/types.ts';
import { glance } from '../protocol/glance.ts';
import { pathsToLookAt, type Trouble } from '../protocol/trouble.ts';
import { enlist, forget, hasRun, isGone, listedFleets, namesOf } from '../storage/fleet-list.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { currentFleet } from './fleet.ts';

export type Sighting = { repository: string; name: string; view: FleetView | null; trouble: Trouble | null };

/** Every fleet of the user's, asked all at once. One that is gone is told of this last time. */
export async function sightAll(): Promise<Sighting[]> {
  await enlistCurrent();
  const listed = listedFleets();
  const sightings = await sight(listed.map(pathsToLookAt), 2000);
  listed.filter(isGone).forEach(forget);
  return sightings;
}

export function sight(fleets: FleetPaths[], patienceMs: number): Promise<Sighting[]> {
  const names = namesOf(fleets.map(({ main }) => main));
  return Promise.all(
    fleets.map(async (fleet, index) => {
      const { answer, trouble } = await glance(fleet, { type: 'status' }, patienceMs);
      return { repository: fleet.main, name: names[index] ?? '', view: answer, trouble };
    }),
  );
}

/** No supervisor may have started in this repository since it was moved here, or since there has been a list. */
export async function enlistCurrent(): Promise<void> {
  const fleet = await currentFleet().catch(() => null);
  if (fleet && hasRun(fleet)) enlist(fleet);
}
