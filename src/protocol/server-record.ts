import { existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '../core/problem.ts';
import { textOf } from '../files/if-there.ts';
import { useTmux } from '../panes/client.ts';
import type { Tmux } from '../panes/connection.ts';
import { isRunning, type Root, signal, startTimeOf } from '../panes/processes.ts';
import { keepSpare, matchServer } from '../panes/upgrade.ts';
import { storeFile } from '../storage/files.ts';
import type { FleetPaths } from '../storage/paths.ts';

// A cleaner of /tmp takes the sockets of a long run for litter, and an upgrade replaces tmux. Only this record then
// leads to the fleet's server.

/** `isEstranged` where no tmux of its version is left to talk to it. */
export type Server = Root & { isEstranged: boolean };

export async function recordServer(fleet: FleetPaths, tmux: Tmux): Promise<void> {
  const [answer = ''] = await tmux.run(['display-message', '-p', '#{pid} #{version}']);
  const [pid, version] = [Number.parseInt(answer, 10), answer.replace(/^\d+ /, '')];
  const record = JSON.stringify({ name: fleet.name, pid, startedAt: await startTimeOf(pid), version });
  if (textOf(fleet.server) === record) return;
  storeFile(fleet.server, record);
  await keepSpare(spareOf(fleet));
}

/** The fleet's tmux server if that runs, made reachable: by a tmux of its own version, and a new socket if need be. */
export async function mendServer(fleet: FleetPaths): Promise<Server | null> {
  const record = existsSync(fleet.server) && JSON.parse(readFileSync(fleet.server, 'utf8'));
  // A copy of the repository has the original's record.
  if (record.name !== fleet.name || !(await isRunning(record))) {
    useTmux('tmux');
    return null;
  }
  const { pid, startedAt, version } = record;
  const isEstranged = Boolean(version) && !(await matchServer({ pid, version, spare: spareOf(fleet) }));
  if (!existsSync(fleet.tmuxSocket)) {
    requirePrivate(fleet.sockets);
    signal(pid, 'SIGUSR1');
    for (let looks = 0; looks < 100 && !existsSync(fleet.tmuxSocket); looks++) await sleep(10);
  }
  return { pid, startedAt, isEstranged };
}

export const ESTRANGED =
  'tmux was upgraded, and the version that runs this fleet is gone.\nTo move to the new one: panefleet stop, then panefleet resume';

const spareOf = (fleet: FleetPaths): string => `${fleet.server}.tmux`;

/** Clients send their environment through this folder, and anyone can make a folder in /tmp. */
export function requirePrivate(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (found.isDirectory() && found.uid === process.getuid?.() && (found.mode & 0o077) === 0) return;
  throw failed(
    `${folder} must be a folder that only you can open, and it is not.\nRemove it, or run chmod 700 on it if it is yours.`,
  );
}
