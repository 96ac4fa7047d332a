import type { Command } from 'commander';
import { oneLine } from '../../core/text.ts';
import { command, query } from '../../protocol/client.ts';
import { defineReporting } from '../define.ts';
import { currentFleet } from '../fleet.ts';
import { type JsonOption, print } from '../output.ts';
import { sendCommand, showReply } from '../send-command.ts';
import { canAsk, saysYes } from '../terminal.ts';

export function registerTrust(program: Command): void {
  defineReporting(
    program,
    'trust [unit]',
    "Shows a panefleet.json that someone else wrote, or a change of it that came by git or may be a worker's, and puts it in force. On a terminal it asks first. With a unit, lets through what looked like a secret in its commits.",
    ['trust', 'trust fixtures'],
  )
    .summary('Accepts a config that you did not write, or a made-up secret.')
    .action(async (unit: string | undefined, options: JsonOption) => {
      if (unit !== undefined) return sendCommand({ type: 'allow-leaks', unit }, options);
      const fleet = await currentFleet();
      if (!canAsk(options)) return showReply(await command(fleet, { type: 'trust' }), options);
      // A supervisor has to be there to have read the file.
      await command(fleet, { type: 'trust', look: true });
      const change = (await query(fleet, { type: 'status' }))?.run.configChange;
      if (!change) return print('No change of panefleet.json waits.');
      print(change.diff.map((line) => oneLine(line)).join('\n'));
      if (!(await saysYes('Put that in force?'))) return print('The run keeps its config.');
      const reply = await command(fleet, { type: 'trust', pin: change.pin });
      showReply({ ...reply, message: 'That is in force now.' }, options);
    });
}
