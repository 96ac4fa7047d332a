import { existsSync } from 'node:fs';
import { failed } from '../core/problem.ts';
import { closePane } from '../panes/close.ts';
import { connect } from '../panes/connection.ts';
import { listPanes } from '../panes/launch.ts';
import { keeperPid, killServer } from '../panes/server.ts';
import { mendServer, recordServer } from '../protocol/server-record.ts';
import { logTrouble } from '../storage/log.ts';
import { type FleetPaths, fleetPaths } from '../storage/paths.ts';
import { localWorkplace } from '../workplace/local.ts';
import { moveFor } from './home.ts';
import { serve } from './server.ts';
import { openSettings } from './settings.ts';
import { type Leaving, supervise } from './supervisor.ts';

const LOOK_EVERY_MS = 2000;
/** A supervisor with no run to hold stays this long after its last command. */
const LINGER_MS = 3000;

/** Runs in the lock session of the repository's tmux server. Exit status 0 tells its keeper not to restart it. */
async function main([root = '', commonDir = '']: string[]): Promise<void> {
  const paths = fleetPaths({ root, commonDir });
  const tmux = await connect(paths.tmuxSocket, {
    beforeOpen: () => mendServer(paths),
    onGone: () => process.exit(0),
  });
  // Where the socket was removed and another server took its place, that one's supervisor is in charge.
  if ((await keeperPid(tmux)) !== process.ppid) process.exit(0);
  await recordServer(paths, tmux).catch((error) => logTrouble('recording the tmux server', error));
  const settings = await openSettings(paths, tmux, () => supervisor.current.now()?.follow());
  const note = (text: string): void => {
    const store = supervisor.current.now()?.store;
    if (store) store.insist({ type: 'noted', unit: null, text });
    else logTrouble('clearing checkouts', failed(text));
  };
  const services = { paths, workplace: localWorkplace(paths, tmux, { ...settings, note }), settings };
  const supervisor = supervise(services, (why) => void leave(why));
  const parts = {
    services,
    current: supervisor.current,
    settingsAt: (other: FleetPaths) => openSettings(other, tmux, () => {}),
  };
  // A journal that cannot be read is reported to each client that asks.
  supervisor.current.open().catch((error) => logTrouble('opening the run', error));

  let commands = 0;
  let lastAsked = performance.now();
  let leaving = false;
  let isMoving = false;
  const stopServing = await serve(paths.socket, async (message, socket) => {
    // Left unanswered, the client asks the supervisor that comes next.
    if (isMoving || !isAtHome()) return undefined;
    commands++;
    const answer = async () => {
      const move = message.type === 'command' && (await moveFor(parts, message));
      if (move) void leave('make-way', RESTART, move);
      isMoving ||= Boolean(move);
      return isMoving ? undefined : supervisor.handle(message, socket);
    };
    return answer().finally(() => {
      commands--;
      if (message.type === 'command') lastAsked = performance.now();
    });
  });

  const looking = setInterval(() => {
    if (!isAtHome()) return;
    // A cleaner of /tmp takes the sockets of a long run for litter.
    if (!existsSync(paths.tmuxSocket))
      mendServer(paths).catch((error) => logTrouble('mending a socket', error));
    else if (!existsSync(paths.socket)) void leave('make-way', RESTART);
    else if (!supervisor.current.now() && commands === 0 && performance.now() - lastAsked > LINGER_MS)
      void leave('make-way');
  }, LOOK_EVERY_MS);

  /** Leaves if the repository was moved or deleted, or its journal replaced. */
  function isAtHome(): boolean {
    if (!existsSync(paths.programs)) void leave('stop');
    else if (supervisor.current.now()?.store.isInPlace() === false) void leave('make-way', RESTART);
    else if (!existsSync(paths.root) && fleetPaths({ root, commonDir }).root !== paths.root)
      void leave('make-way', RESTART);
    else return true;
    return false;
  }

  async function leave(why: Leaving, status = 0, afterClosing?: () => Promise<void>): Promise<void> {
    if (leaving) return;
    leaving = true;
    clearInterval(looking);
    if (why === 'stop') await supervisor.current.now()?.stopHosts();
    await supervisor.close().catch((error) => logTrouble('closing the run', error));
    await afterClosing?.().catch((error) => logTrouble('moving the checkouts', error));
    if (why === 'stop')
      await Promise.allSettled(
        (await listPanes(tmux)).map((pane) => closePane(tmux, { marker: pane.marker })),
      );
    stopServing();
    tmux.close();
    if (why === 'stop') await mendServer(paths).finally(() => killServer(paths.tmuxSocket));
    process.exit(status);
  }
}

/** As after SIGTERM, which the keeper does not count as a crash. */
const RESTART = 143;

// The end of the tmux server. An exit, unlike a death by the signal, takes running checks along.
process.on('SIGHUP', () => process.exit(129));
// The log may be on a disk that is full.
process.stderr.on('error', () => {});
void main(process.argv.slice(2));
