import { spawnSync } from 'node:child_process';
import type { Command } from 'commander';
import { failed } from '../../core/problem.ts';
import { plainText } from '../../core/text.ts';
import { peek } from '../../protocol/client.ts';
import { ESTRANGED } from '../../protocol/server-record.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { attachProgram, paneToEnter, type Shown } from '../../trying/enter.ts';
import { hasTerminal, needTerminal } from '../dashboard.ts';
import { define, defineReporting } from '../define.ts';
import { currentFleet, livePaneOf } from '../fleet.ts';
import { type JsonOption, show, warn } from '../output.ts';

export function registerPane(program: Command): void {
  defineReporting(
    program,
    'peek <unit>',
    "Prints the screen of a unit's pane, or what its last pane showed.",
    ['peek retry'],
  ).action(peekAt);
  define(
    program,
    'attach <unit>',
    "Puts you in a unit's pane, reopening a finished builder's conversation. Ctrl-q returns.",
    ['attach retry'],
  ).action(attach);
}

async function peekAt(unit: string, options: JsonOption): Promise<void> {
  const colour =
    !options.json && !process.env.NO_COLOR && process.stdout.isTTY === true && process.stdout.hasColors();
  const screen = (await peek(await currentFleet(), unit, colour)).trimEnd();
  // The supervisor leaves colour sequences in a screen, and no others.
  if (colour) process.stdout.write(`${screen}\x1b[0m\n`);
  else show(options, { unit, screen: plainText(screen) }, () => screen);
}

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
