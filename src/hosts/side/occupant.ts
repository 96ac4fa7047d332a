import { rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { refused } from '../../core/problem.ts';
import { textOf } from '../../files/if-there.ts';
import { replaceFile } from '../../files/replace.ts';
import { guarded } from '../../storage/log.ts';
import type { FleetPaths } from '../../storage/paths.ts';

// One name may lead to several machines that share a home, as a cluster's login nodes do. Each has the worktrees, and
// none sees another's panes. It would call them gone, and a second builder would start beside each.

/** NFS may show a file's old times for a minute. */
const FRESH_MS = 90_000;
const RENEW_MS = 10_000;

const signOf = ({ state }: FleetPaths): string => join(state, '.occupant');

/** Throws while the fleet's folder is in use on another machine. */
export function requireUnoccupied(paths: FleetPaths): void {
  const occupant = textOf(signOf(paths));
  const signedAt = statSync(signOf(paths), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (occupant !== hostname() && Date.now() - signedAt < FRESH_MS)
    throw refused(
      `it answered as ${hostname()}, but its folder is in use on ${occupant}. Name one machine in "ssh"`,
    );
}

/** Says that the folder is in use here, until the function that it returns is called. */
export function occupy(paths: FleetPaths): () => void {
  const sign = guarded('saying that its folder is in use', () => replaceFile(signOf(paths), hostname()));
  sign();
  const renewing = setInterval(sign, RENEW_MS);
  return () => {
    clearInterval(renewing);
    rmSync(signOf(paths), { force: true });
  };
}
