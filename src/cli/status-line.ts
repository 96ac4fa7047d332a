import { oneLine } from '../core/text.ts';
import { isFinished } from '../core/unit/states.ts';
import { pathsToLookAt, TROUBLE_WORDS } from '../protocol/trouble.ts';
import { hasRun, listedFleets } from '../storage/fleet-list.ts';
import { type Sighting, sight } from './all-fleets.ts';
import { currentFleet } from './fleet.ts';
import { print } from './output.ts';

const PATIENCE_MS = 1000;
const MOST_NAMES = 3;

export async function printStatusLine(all: boolean): Promise<void> {
  const fleets = all ? listedFleets().filter(hasRun).map(pathsToLookAt) : [await currentFleet()];
  // tmux expands what a command in its status bar prints, and two of these stand for one.
  print(statusLine(await sight(fleets, PATIENCE_MS), all).replaceAll('#', '##'));
}

/** `2 need you (api, web) · 3 live · 4/9 done`. Among all, the units of a stopped fleet are no news, and do not count. */
export function statusLine(sightings: Sighting[], all: boolean): string {
  const views = sightings.flatMap(({ view }) => view ?? []);
  const waiting = views.flatMap(({ attention }) => attention).length;
  const live = views.flatMap(({ panes }) => panes).length;
  const units = views.flatMap(({ run, units }) => (all && run.supervisorPid === null ? [] : units));
  const where = (which: (sighting: Sighting) => unknown): string => {
    const names = all ? sightings.filter(which).map(({ name }) => oneLine(name, 24)) : [];
    const more = names.length > MOST_NAMES ? [`+${names.length - MOST_NAMES}`] : [];
    return all ? ` (${[...names.slice(0, MOST_NAMES), ...more].join(', ')})` : '';
  };
  const troubles = new Set(sightings.flatMap(({ trouble }) => trouble?.kind ?? []));
  return [
    waiting > 0 &&
      `${waiting} need${waiting === 1 ? 's' : ''} you${where(({ view }) => view?.attention.length)}`,
    ...[...troubles].map((kind) => `${TROUBLE_WORDS[kind]}${where(({ trouble }) => trouble?.kind === kind)}`),
    !all && troubles.size === 0 && views[0]?.run.supervisorPid === null && 'stopped',
    live > 0 && `${live} live`,
    units.length > 0 && `${units.filter(isFinished).length}/${units.length} done`,
  ]
    .filter(Boolean)
    .join(' · ');
}
