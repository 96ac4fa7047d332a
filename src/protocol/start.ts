import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { failed } from '../core/problem.ts';
import { execOwnNode, LEAN } from '../files/own-node.ts';
import { checkTmux } from '../panes/client.ts';
import { startServer } from '../panes/server.ts';
import { storeFile } from '../storage/files.ts';
import { enlist } from '../storage/fleet-list.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { tryConnect } from './connect.ts';
import { actorIn } from './sender.ts';
import { ESTRANGED, mendServer, requirePrivate } from './server-record.ts';

const PROGRAMS = ['supervisor.cjs', 'worker.cjs', 'gate.cjs', 'prices.cjs', 'host.cjs', 'host-start.cjs'];
/** What starts them, and what makes their crashes readable. */
const BESIDE_THEM = ['launch.cjs', ...PROGRAMS.map((name) => `${name}.map`)];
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
export const installedBuild = (): string => readFileSync(join(import.meta.dirname, 'build-id'), 'utf8');

/** It runs from a copy, so that upgrading or removing panefleet takes nothing from under a running fleet. */
async function startSupervisor(fleet: FleetPaths): Promise<boolean> {
  const server = await mendServer(fleet);
  if (server?.isEstranged) throw failed(ESTRANGED);
  await checkTmux();
  const copies = join(fleet.programs, installedBuild());
  for (const name of [...PROGRAMS, ...BESIDE_THEM]) {
    if (!existsSync(join(copies, name)))
      storeFile(join(copies, name), readFileSync(join(import.meta.dirname, name)));
  }
  enlist(fleet);
  const isWorker = actorIn(process.env, fleet).kind === 'worker';
  const programs = ['launch.cjs', 'supervisor.cjs'].map((name) => join(copies, name));
  const args = [...LEAN, ...programs, fleet.main, fleet.commonDir];
  return startServer(
    fleet.tmuxSocket,
    {
      argv: ['/bin/sh', '-c', execOwnNode(args)],
      cwd: '/',
      // A worker's git is fenced off when its attempt ends.
      env: { ...process.env, NODE_OPTIONS: undefined, ...(isWorker && { GIT_CONFIG_COUNT: undefined }) },
      log: fleet.log,
    },
    server !== null,
  );
}

/** For a supervisor with no live pane, whose worker command could be an earlier build's. */
export function removeOtherBuilds({ programs }: FleetPaths): void {
  for (const build of readdirSync(programs))
    if (build !== basename(import.meta.dirname))
      rmSync(join(programs, build), { recursive: true, force: true });
}
