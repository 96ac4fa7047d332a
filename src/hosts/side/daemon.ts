import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename } from 'node:path';
import { closePane } from '../../panes/close.ts';
import { connect } from '../../panes/connection.ts';
import { listPanes } from '../../panes/launch.ts';
import { keeperPid, killServer } from '../../panes/server.ts';
import { mendServer, recordServer } from '../../protocol/server-record.ts';
import { removeOtherBuilds } from '../../protocol/start.ts';
import { logTrouble } from '../../storage/log.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { readLineFrom } from '../wire.ts';
import { handlersFor } from './handlers.ts';
import { openHost } from './host.ts';
import { occupy } from './occupant.ts';
import type { Opening } from './relay.ts';
import { holdSessions } from './sessions.ts';

const LOOK_EVERY_MS = 1000;
/** With no link and no pane it has nothing to do, and leaves after this many looks. */
const IDLE_LOOKS = 3;
/** As after SIGTERM: the keeper starts it again. */
const RESTART = 143;

/** The host's side. It runs in the lock session of its tmux server, as a supervisor does, and so outlives any link. */
export async function serve(paths: FleetPaths, place: string): Promise<void> {
  process.on('SIGHUP', () => process.exit(129));
  process.stderr.on('error', () => {});
  const tmux = await connect(paths.tmuxSocket, {
    beforeOpen: () => mendServer(paths),
    onGone: () => process.exit(0),
  });
  if ((await keeperPid(tmux)) !== process.ppid) process.exit(0);
  await recordServer(paths, tmux).catch((error) => logTrouble('recording the tmux server', error));
  const panes = await listPanes(tmux);
  if (panes.length === 0) removeOtherBuilds(paths);
  const vacate = occupy(paths);
  const sessions = holdSessions();
  const host = await openHost({ paths, tmux, panes, place, tell: sessions.tell });
  const handlers = handlersFor(host, stop);
  let isLeaving = false;
  let isStopped = false;
  let idleLooks = 0;

  const server = createServer(async (socket) => {
    idleLooks = 0;
    const line = await readLineFrom(socket.on('error', () => {}));
    if (line === null || isLeaving || isStopped) return void socket.destroy();
    const opening: Opening = JSON.parse(line);
    if (opening.build !== basename(import.meta.dirname) || opening.folder !== paths.folder) return leave(0);
    host.greet(opening);
    socket.write('\n');
    sessions.open(socket, handlers);
  });
  rmSync(paths.socket, { force: true });
  await once(server.listen(paths.socket), 'listening');

  async function look(): Promise<void> {
    if (!existsSync(place) || !existsSync(paths.programs)) return stop();
    // A cleaner of /tmp takes the sockets of a long run for litter.
    if (!existsSync(paths.tmuxSocket)) await mendServer(paths);
    if (!existsSync(paths.socket) && sessions.isIdle()) return leave(RESTART);
    host.attempts.tick();
    const isIdle = sessions.isIdle() && !host.attempts.isClosing() && (await listPanes(tmux)).length === 0;
    idleLooks = isIdle && sessions.isIdle() ? idleLooks + 1 : 0;
    if (idleLooks >= IDLE_LOOKS) {
      vacate();
      await leave(0);
    }
  }
  setInterval(() => isStopped || look().catch((error) => logTrouble('looking round', error)), LOOK_EVERY_MS);

  /** Returns once the panes are closed, so that whoever asked can be answered before the rest goes. */
  async function stop(): Promise<void> {
    isStopped = true;
    const closing = (await listPanes(tmux).catch(() => [])).map(({ marker }) => closePane(tmux, { marker }));
    await Promise.allSettled(closing);
    vacate();
    setImmediate(leave, 0);
  }

  async function leave(status: number): Promise<void> {
    if (isLeaving) return;
    isLeaving = true;
    server.close();
    await sessions.end();
    tmux.close();
    if (isStopped) await killServer(paths.tmuxSocket).catch((error) => logTrouble('ending tmux', error));
    process.exit(status);
  }
}
