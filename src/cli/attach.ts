import { spawnSync } from 'node:child_process';
import { failed } from '../core/problem.ts';
import { ESTRANGED } from '../protocol/server-record.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { attachProgram, paneToEnter, type Shown } from '../trying/enter.ts';
import { currentFleet, livePaneOf } from './fleet.ts';
import { warn } from './output.ts';
import { hasTerminal, needTerminal } from './terminal.ts';

export async function attach(unit: string): Promise<void> {
  const fleet = await currentFleet();
  // With no terminal to enter it from, nothing is reopened.
  if (!hasTerminal()) await livePaneOf(fleet, unit);
  needTerminal('attach', `peek ${unit}`);
  const pane = await paneToEnter(fleet, unit, () => warn(`Waiting for the pane of ${unit}.`));
  await showPane(fleet, pane);
}

export async function showPane(fleet: FleetPaths, pane: Shown): Promise<void> {
  const { argv, env, isEstranged } = await attachProgram(fleet, pane);
  // tmux draws on its input. All that it prints is a parting line with its own name for the pane.
  const { status, error } = spawnSync(argv[0], argv.slice(1), {
    env,
    stdio: ['inherit', 'ignore', 'inherit'],
  });
  if (error) throw failed(`tmux could not be run: ${error.message}\nTo see why: panefleet doctor`);
  if (status !== 0 && isEstranged) throw failed(ESTRANGED);
  if (status !== 0) process.exitCode = 1;
}
