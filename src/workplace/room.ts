import { existsSync, statfsSync } from 'node:fs';
import { Problem } from '../core/problem.ts';
import type { FleetPaths } from '../storage/paths.ts';

const MB = 1024 * 1024;

/** A failure on a full disk, which says nothing of the work. */
export class NoRoom extends Problem {
  constructor(
    readonly folder: string,
    what: string,
  ) {
    super(1, `the disk of ${folder} is full: ${what}`);
  }
}

/** Call it when something has failed, before what that wrote is cleared away. */
export function requireRoom(paths: FleetPaths, what: string, said = what): void {
  const folder = fullDisk(paths, said);
  if (folder) throw new NoRoom(folder, what);
}

/** A program that ran out of space may have cleared up after itself, so its word counts while little is left. */
export function fullDisk(paths: FleetPaths, said = ''): string | null {
  const complained = /no space left on device|disk quota exceeded/i.test(said);
  const disks = [paths.checkouts(''), paths.commonDir].filter(existsSync).map((folder) => {
    const { bavail, blocks, bsize } = statfsSync(folder);
    return { folder, free: bavail * bsize, size: blocks * bsize };
  });
  const isFull = ({ free, size }: { free: number; size: number }) =>
    free < (complained ? 8192 * MB : Math.min(256 * MB, size / 50));
  return disks.sort((a, b) => a.free - b.free).find(isFull)?.folder ?? null;
}
