import type { RawCommand } from '../core/commands.ts';
import { command } from '../protocol/client.ts';
import type { Reply } from '../protocol/messages.ts';
import { currentFleet } from './fleet.ts';
import { type JsonOption, print, printJson, warn } from './output.ts';

/** Has the supervisor carry out a command, and shows what came of it. */
export async function sendCommand(asked: RawCommand, options: JsonOption): Promise<void> {
  showReply(await command(await currentFleet(), asked), options);
}

export function showReply(reply: Reply, options: JsonOption): void {
  if (options.json) printJson(reply);
  if (reply.status !== 0) warn(reply.message);
  else if (!options.json) print(reply.message);
  process.exitCode = reply.status;
}
