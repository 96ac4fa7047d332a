import type { Run } from '../../../src/core/state.ts';
import { timeline } from '../../../src/core/view/detail.ts';
import { fleetView } from '../../../src/core/view/fleet.ts';
import { runReport } from '../../../src/core/view/report.ts';
import type { Surroundings } from '../../../src/core/view/types.ts';
import { livePanes, type World } from '../model/world.ts';
import { Broken } from './watch.ts';

export const AROUND: Surroundings = {
  ledger: '/ledger.md',
  supervisorPid: 1,
  tmuxSocket: '/tmux',
  worktree: ({ id }) => `/worktrees/${id}`,
  marker: ({ key }) => key,
  prompt: String,
  transcript: String,
  stored: String,
  reading: () => undefined,
};

/** Every view can be drawn, with no hole in its words or figures, and shows every pane that is alive. */
export function drawViews(world: World, run: Run): void {
  const fleet = fleetView(run, AROUND);
  JSON.stringify(
    [fleet, timeline(run, AROUND, world.now), runReport(run, AROUND, world.now)],
    (key, value) => {
      const hole =
        typeof value === 'number'
          ? !Number.isFinite(value)
          : typeof value === 'string' && /undefined|NaN|null/.test(value);
      if (hole) throw new Error(`a view has ${key}: ${value}`);
      return value;
    },
  );
  const unseen = livePanes(world).find(({ key }) => !fleet.panes.some((pane) => pane.key === key));
  if (unseen) throw new Broken(1, `${unseen.key} is alive, and status does not list it`);
}
