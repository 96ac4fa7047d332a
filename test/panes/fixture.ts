import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { capturePane } from '../../src/panes/capture.ts';
import { connect } from '../../src/panes/connection.ts';
import { launchPane } from '../../src/panes/launch.ts';
import { tmuxFolderOf } from '../../src/panes/marks.ts';
import { processTable } from '../../src/panes/process-table.ts';
import { endProcesses } from '../../src/panes/processes.ts';
import { killServer, startServer } from '../../src/panes/server.ts';
import { startWatcher } from '../../src/panes/watch.ts';
import { scratch } from '../support/repo.ts';

export const alive = async (pid) => (await processTable.one(pid))?.zombie === false;

/** A socket of the test's own, whose server is killed when the test ends. */
export function privateServer() {
  const dir = scratch();
  const socket = join(dir, 'tmux');
  const log = join(dir, 'log');
  const path = process.env.PATH;
  onTestFinished(() => {
    process.env.PATH = path;
    return killServer(socket);
  });
  const start = (argv = ['sleep', '600'], env = { PATH: path }) =>
    startServer(socket, { argv, env, cwd: dir, log });
  const ask = (...args) => execFileSync('tmux', ['-u', '-S', socket, ...args], { encoding: 'utf8' }).trim();
  return { dir, socket, log, start, ask };
}

/** A running server with a connection and a watcher. */
export async function connected(options?) {
  const server = privateServer();
  await server.start();
  const tmux = await connect(server.socket, options);
  const watcher = startWatcher(tmux);
  const panes = [];
  onTestFinished(async () => {
    watcher.stop();
    tmux.close();
    await Promise.all(panes.map((pane) => endProcesses(pane)));
    for (const { marker } of panes) rmSync(tmuxFolderOf(marker), { recursive: true, force: true });
  });

  /** Launches a shell script or an argument list. */
  async function launch(program, spec = {}) {
    const argv = typeof program === 'string' ? ['sh', '-c', program] : program;
    const env = { PATH: process.env.PATH, NODE: process.execPath };
    const full = { key: 'unit', marker: randomUUID(), cwd: server.dir, argv, env, ...spec };
    const root = await launchPane(tmux, full);
    const { marker } = full;
    const shows = (text) => expect.poll(() => capturePane(tmux, marker)).toContain(text);
    const watch = (text = true) => {
      const seen = { screens: [], screen: undefined, exit: undefined, vanished: false };
      watcher.watch(marker, {
        text,
        onScreen: (screen) => Object.assign(seen, { screen }).screens.push(screen),
        onExit: (exit) => Object.assign(seen, { exit }),
        onVanish: () => Object.assign(seen, { vanished: true }),
      });
      return seen;
    };
    const exit = async () => {
      const seen = watch();
      await expect.poll(() => seen.exit).toBeDefined();
      return seen.exit;
    };
    const pane = { marker, root, shows, watch, exit };
    panes.push(pane);
    return pane;
  }
  return { ...server, tmux, watcher, launch };
}
