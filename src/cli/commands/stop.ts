import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { failed } from '../../core/problem.ts';
import { endProcesses, signal } from '../../panes/processes.ts';
import { command, query } from '../../protocol/client.ts';
import type { Reply } from '../../protocol/messages.ts';
import { mendServer, type Server } from '../../protocol/server-record.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { defineReporting } from '../define.ts';
import { currentFleet } from '../fleet.ts';
import type { JsonOption } from '../output.ts';
import { showReply } from '../send-command.ts';

const EXIT_MS = 30_000;
/** For agents to save their conversations. */
const HANG_UP_MS = 500;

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
  const server = await mendServer(fleet);
  if (server?.isEstranged && !(await isListening(fleet.socket))) return halt(fleet, server);
  const mayLive = server || (await isUp(fleet)) || (await query(fleet, { type: 'status' }))?.panes.length;
  if (!mayLive) return { status: 0, message: 'Nothing is running.', units: [] };

  const reply = await command(fleet, { type: 'stop' });
  if (server?.isEstranged) signal(server.pid, 'SIGTERM');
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

/** With no tmux to ask, the server and the panes are ended as processes. `resume` takes that for a killed server. */
async function halt(fleet: FleetPaths, server: Server): Promise<Reply> {
  const panes = (await query(fleet, { type: 'status' }))?.panes ?? [];
  const hangUp = async (): Promise<void> => {
    signal(server.pid, 'SIGTERM');
    await sleep(HANG_UP_MS);
  };
  const ended = [
    await endProcesses({ marker: fleet.name, root: server }, { gently: hangUp }),
    ...(await Promise.all(panes.map(({ marker }) => endProcesses({ marker })))),
  ];
  const survivors = ended.flatMap((each) => each.survivors);
  if (survivors.length > 0)
    throw failed(`Stopped, but these processes would not end: ${survivors.join(', ')}`);
  return { status: 0, message: 'Stopped, with all work kept.\nTo go on: panefleet resume', units: [] };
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
