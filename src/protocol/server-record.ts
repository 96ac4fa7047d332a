import { existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '../core/problem.ts';
import type { Tmux } from '../panes/connection.ts';
import { isRunning, signal, startTimeOf } from '../panes/processes.ts';
import { storeFile } from '../storage/files.ts';
import type { FleetPaths } from '../storage/paths.ts';

// A cleaner of /tmp takes the sockets of a long run for litter. Only this record then leads to its tmux server.

export async function recordServer({ server: file, name }: FleetPaths, tmux: Tmux): Promise<void> {
  const pid = Number((await tmux.run(['display-message', '-p', '#{pid}']))[0]);
  const record = JSON.stringify({ name, pid, startedAt: await startTimeOf(pid) });
  if (!existsSync(file) || readFileSync(file, 'utf8') !== record) storeFile(file, record);
}

/** Returns whether the fleet's tmux server runs, and has it make its socket anew if that is gone. */
export async function mendServer(fleet: FleetPaths): Promise<boolean> {
  const record = existsSync(fleet.server) && JSON.parse(readFileSync(fleet.server, 'utf8'));
  // A copy of the repository has the original's record.
  if (record.name !== fleet.name || !(await isRunning(record))) return false;
  if (existsSync(fleet.tmuxSocket)) return true;
  requirePrivate(fleet.sockets);
  signal(record.pid, 'SIGUSR1');
  for (let looks = 0; looks < 100 && !existsSync(fleet.tmuxSocket); looks++) await sleep(10);
  return true;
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
