import { badInput, failed } from '../core/problem.ts';
import type { Answers, Query } from '../core/view/queries.ts';
import type { PaneView } from '../core/view/types.ts';
import { findFleet, query } from '../protocol/client.ts';
import type { FleetPaths } from '../storage/paths.ts';

export const NO_RUN =
  'This repository has no run yet.\nTo begin: panefleet add ID --prompt TEXT, then panefleet dispatch ID';

/** The fleet of the repository that the command was typed in. */
export const currentFleet = (): Promise<FleetPaths> => findFleet(currentFolder());

/** Asks about the current run, for a command that has nothing to say without one. */
export async function queryRun<Asked extends Query>(
  fleet: FleetPaths,
  asked: Asked,
): Promise<Answers[Asked['type']]> {
  const answer = await query(fleet, asked);
  if (answer) return answer;
  throw badInput(NO_RUN);
}

/** A unit's live pane; of several, the one that waits for a person. */
export async function livePaneOf(fleet: FleetPaths, unit: string): Promise<PaneView> {
  const live = (await queryRun(fleet, { type: 'status' })).panes.filter((pane) => pane.unit === unit);
  const pane = live.find(({ activity }) => activity === 'needs-input') ?? live[0];
  if (pane) return pane;
  const { state } = await queryRun(fleet, { type: 'detail', unit });
  throw failed(
    `${unit} has no live pane: it is ${state}.\nFor what its last pane showed: panefleet peek ${unit}`,
  );
}

function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    // A retired worktree is removed even while a shell stands in it.
    throw badInput('The current folder no longer exists.\nGo to the repository and try again.');
  }
}
