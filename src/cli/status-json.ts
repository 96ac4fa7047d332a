import { query } from '../protocol/client.ts';
import { sightAll } from './all-fleets.ts';
import { currentFleet } from './fleet.ts';
import { printJson } from './output.ts';

const NO_GAUGE = { cap: null, live: 0 };
const NO_FLEET = {
  run: null,
  wip: { builders: NO_GAUGE, reviewers: NO_GAUGE, total: NO_GAUGE },
  units: [],
  panes: [],
  attention: [],
};

export async function printStatusJson(): Promise<void> {
  printJson((await query(await currentFleet(), { type: 'status' })) ?? NO_FLEET);
}

export async function printAllJson(): Promise<void> {
  const fleets = (await sightAll()).map(({ repository, view, trouble }) => ({
    repository,
    condition: trouble?.kind ?? (view?.run.supervisorPid ? 'running' : 'stopped'),
    problem: trouble?.message ?? null,
    ...(view ?? NO_FLEET),
  }));
  printJson({ fleets });
}
