import { existsSync } from 'node:fs';
import { closePane } from '../panes/close.ts';
import { connect } from '../panes/connection.ts';
import { listPanes } from '../panes/launch.ts';
import { killServer } from '../panes/server.ts';
import { startWatcher } from '../panes/watch.ts';
import { logTrouble } from './log.ts';
import { fleetPaths } from './paths.ts';
import { serve } from './server.ts';
import { openSettings } from './settings.ts';
import { type Leaving, supervise } from './supervisor.ts';

const LOOK_EVERY_MS = 1000;
/** A supervisor with no run to hold stays this long after its last command. */
const LINGER_MS = 3000;

/** Runs in the lock session of the repository's tmux server. Exit status 0 tells its keeper not to restart it. */
async function main([root = '', commonDir = '']: string[]): Promise<void> {
  const paths = fleetPaths({ root, commonDir });
  const tmux = await connect(paths.tmuxSocket, { onGone: () => process.exit(0) });
  const watcher = startWatcher(tmux, (error) => logTrouble('watching the panes', error));
  const settings = await openSettings(root, tmux, () => supervisor.configChanged());
  const supervisor = supervise({ paths, tmux, watcher, settings }, (why) => void leave(why));
  // A journal that cannot be read is reported to each client that asks.
  supervisor.open().catch((error) => logTrouble('opening the run', error));

  let commands = 0;
  let lastAsked = Date.now();
  const stopServing = await serve(paths.socket, (request, socket) => {
    commands++;
    return supervisor.handle(request, socket).finally(() => {
      commands--;
      if (request.type === 'command') lastAsked = Date.now();
    });
  });

  const looking = setInterval(() => {
    // With the repository moved or deleted, or the socket swept out of /tmp, no client can find this supervisor.
    if (!existsSync(paths.programs)) void leave('stop');
    else if (!existsSync(paths.socket)) void leave('make-way', RESTART);
    else if (!supervisor.hasRun() && commands === 0 && Date.now() - lastAsked > LINGER_MS)
      void leave('make-way');
  }, LOOK_EVERY_MS);

  async function leave(why: Leaving, status = 0): Promise<void> {
    clearInterval(looking);
    await supervisor.close().catch((error) => logTrouble('closing the run', error));
    if (why === 'stop')
      await Promise.allSettled(
        (await listPanes(tmux)).map((pane) => closePane(tmux, { marker: pane.marker })),
      );
    stopServing();
    tmux.close();
    if (why === 'stop') await killServer(paths.tmuxSocket);
    process.exit(status);
  }
}

/** As after SIGTERM, which the keeper does not count as a crash. */
const RESTART = 143;

// The log may be on a disk that is full.
process.stderr.on('error', () => {});
void main(process.argv.slice(2));
