import type { Command } from 'commander';

import { plainText } from '../../core/text.ts';
import { peek } from '../../protocol/client.ts';

import { define, defineReporting } from '../define.ts';
import { currentFleet } from '../fleet.ts';
import { type JsonOption, show } from '../output.ts';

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
  ).action(async (unit: string) => (await import('../attach.ts')).attach(unit));
}

async function peekAt(unit: string, options: JsonOption): Promise<void> {
  const colour =
    !options.json && !process.env.NO_COLOR && process.stdout.isTTY === true && process.stdout.hasColors();
  const screen = (await peek(await currentFleet(), unit, colour)).trimEnd();
  // The supervisor leaves colour sequences in a screen, and no others.
  if (colour) process.stdout.write(`${screen}\x1b[0m\n`);
  else show(options, { unit, screen: plainText(screen) }, () => screen);
}
