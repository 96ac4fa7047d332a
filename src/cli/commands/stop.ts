import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { failed } from '../../core/problem.ts';
import { command, query } from '../../protocol/client.ts';
import type { Reply } from '../../protocol/messages.ts';
import { mendServer } from '../../protocol/server-record.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { defineReporting } from '../define.ts';
import { currentFleet } from '../fleet.ts';
import type { JsonOption } from '../output.ts';
import { showReply } from '../send-command.ts';

const EXIT_MS = 30_000;

export function registerStop(program: Command): void {
  defineReporting(
    program,
    'stop',
    'Closes every pane, the supervisor and its tmux server, keeping all work.',
    ['stop'],
  ).action(async (options: JsonOption) => showReply(await stop(await currentFleet()), options));
}

async function stop(fleet: FleetPaths): Promise<Reply> {
  // A pane on record may have left processes behind that outlived its tmux server.
  const mayLive =
    (await isUp(fleet)) ||
    (await mendServer(fleet)) ||
    (await query(fleet, { type: 'status' }))?.panes.length;
  if (!mayLive) return { status: 0, message: 'Nothing is running.', units: [] };

  const reply = await command(fleet, { type: 'stop' });
  const deadline = performance.now() + EXIT_MS;
  while (reply.status === 0 && (await isUp(fleet))) {
    if (performance.now() > deadline)
      throw failed(
        `The panes are closed, but the supervisor or its tmux server is still there.\nIts log: ${fleet.log}`,
      );
    await sleep(10);
  }
  return reply;
}

const isUp = async (fleet: FleetPaths): Promise<boolean> =>
  (await isListening(fleet.socket)) || isListening(fleet.tmuxSocket);

function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });
}
