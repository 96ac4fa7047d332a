import type { Command } from 'commander';
import { defineReporting } from '../define.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { once } from '../values.ts';

export function registerGiveUp(program: Command): void {
  defineReporting(
    program,
    'give-up [unit]',
    'Gives up what a host that cannot be reached has of a unit. That attempt can never land anything, the unit goes on elsewhere from its last fetched commit, and what turns up later is saved under refs/panefleet/salvage/.',
    ['give-up retry', 'give-up --host big'],
  )
    .summary('Moves work off a host that cannot be reached.')
    .option('--host <name>', 'all that this host has, in place of one unit', once)
    .action((unit: string | undefined, options: JsonOption & { host?: string }) =>
      sendCommand({ type: 'give-up', unit, host: options.host }, options),
    );
}
