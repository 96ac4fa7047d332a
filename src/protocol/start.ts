import { existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { failed } from '../core/problem.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { tryConnect } from './client.ts';

const PROGRAMS = ['supervisor.cjs', 'worker.cjs'];
const PATIENCE_MS = 60_000;
const RESTART_EVERY_MS = 400;
const MOST_STARTS = 4;

/** A connection to the repository's supervisor, which is started if none runs. */
export async function reachSupervisor(fleet: FleetPaths): Promise<Socket> {
  requirePrivate(fleet.sockets);
  const deadline = performance.now() + PATIENCE_MS;
  for (let starts = 0, next = 0; starts <= MOST_STARTS && performance.now() < deadline; await sleep(8)) {
    const socket = await tryConnect(fleet);
    if (socket) return socket;
    if (performance.now() < next) continue;
    // Any number of clients may try at once: tmux lets one of them win.
    if (await startSupervisor(fleet)) starts++;
    next = performance.now() + RESTART_EVERY_MS;
  }
  const lastWords = existsSync(fleet.log) ? readFileSync(fleet.log, 'utf8').trim().split('\n').at(-1) : '';
  throw failed(`The supervisor does not start. ${lastWords}\nIts log: ${fleet.log}`);
}

/** Names the installed supervisor and worker by their content. A supervisor of another build makes way. */
export const installedBuild = (): string =>
  PROGRAMS.map((name) => crc32(readFileSync(join(import.meta.dirname, name))).toString(36)).join('-');

/** It runs from a copy, so that upgrading or removing panefleet takes nothing from under a running fleet. */
async function startSupervisor(fleet: FleetPaths): Promise<boolean> {
  const [{ checkTmux }, { startServer }, { replaceFile }] = await Promise.all([
    import('../panes/client.ts'),
    import('../panes/server.ts'),
    import('../storage/files.ts'),
  ]);
  await checkTmux();
  const copies = join(fleet.programs, installedBuild());
  for (const name of PROGRAMS) {
    if (!existsSync(join(copies, name)))
      replaceFile(join(copies, name), readFileSync(join(import.meta.dirname, name)));
  }
  return startServer(fleet.tmuxSocket, {
    // A small young generation keeps a process that mostly waits small.
    argv: [
      process.execPath,
      '--max-semi-space-size=2',
      join(copies, 'supervisor.cjs'),
      fleet.root,
      fleet.commonDir,
    ],
    cwd: '/',
    env: { ...process.env, NODE_OPTIONS: undefined },
    log: fleet.log,
  });
}

/** Clients send their environment through this folder, and anyone can make a folder in /tmp. */
export function requirePrivate(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (found.isDirectory() && found.uid === process.getuid?.() && (found.mode & 0o077) === 0) return;
  throw failed(
    `${folder} must be a folder that only you can open, and it is not.\nRemove it, or run chmod 700 on it if it is yours.`,
  );
}
