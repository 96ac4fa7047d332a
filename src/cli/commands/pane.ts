import { spawnSync } from 'node:child_process';
import type { Command } from 'commander';
import { failed } from '../../core/problem.ts';
import { plainText } from '../../core/text.ts';
import { attachCommand } from '../../panes/attach.ts';
import { peek } from '../../protocol/client.ts';
import { needTerminal } from '../dashboard.ts';
import { define, defineReporting } from '../define.ts';
import { currentFleet, livePaneOf } from '../fleet.ts';
import { type JsonOption, show } from '../output.ts';

export function registerPane(program: Command): void {
  defineReporting(
    program,
    'peek <unit>',
    "Prints the screen of a unit's pane, or what its last pane showed.",
    ['peek retry'],
  ).action(peekAt);
  define(program, 'attach <unit>', "Puts you in a unit's pane. Ctrl-q returns.", ['attach retry']).action(
    attach,
  );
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
  const pane = await livePaneOf(fleet, unit);
  if (pane.id === null)
    throw failed(`The checkout of ${unit} is still being prepared.\nTry again in a moment.`);
  needTerminal('attach', `peek ${unit}`);

  const { argv, env } = attachCommand(fleet.tmuxSocket, pane.marker);
  const { status, error } = spawnSync(argv[0], argv.slice(1), { env, stdio: 'inherit' });
  if (error) throw failed(`tmux could not be run: ${error.message}\nTo see why: panefleet doctor`);
  if (status !== 0) process.exitCode = 1;
}
