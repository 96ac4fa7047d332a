import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { bytesIn } from '../files/folders.ts';
import { pathsIn } from '../files/if-there.ts';
import { LEFT } from '../git/discard.ts';
import { isFolder, linkedGitDir, linkedGitDirs, recordedCheckout } from '../git/layout.ts';
import { branchOfWorktree, markSetUp, wasSetUp } from '../git/worktree.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { cacheOf, dropFromCache, keptInCache } from './cache.ts';
import type { WorktreeRef } from './interface.ts';
import { noteLeft, type Yard } from './places.ts';

/** The worktrees of the units of every run, by git's own records. */
export const allWorktrees = (paths: FleetPaths): WorktreeRef[] =>
  linkedGitDirs(paths).flatMap((gitDir) => {
    const [path, branch] = [recordedCheckout(gitDir), branchOfWorktree(gitDir)];
    if (!path || !branch || dirname(dirname(path)) !== paths.checkouts('')) return [];
    return { home: basename(dirname(path)), unit: basename(path), branch };
  });

/** All that lies among the checkouts and is neither a cache nor in passing use, with the disk that it takes. */
export async function diskTaken(paths: FleetPaths): Promise<{ path: string; bytes: number }[]> {
  const kept = pathsIn(paths.checkouts(''))
    .flatMap(pathsIn)
    .filter((path) => !dirname(path).endsWith('.lock') || path.includes(LEFT));
  const sizes = [];
  for (const path of kept) sizes.push({ path, bytes: await bytesIn(path).catch(() => 0) });
  return sizes;
}

/** Returns whether there was anything. It is out of the cache at once, and nobody waits while it is deleted. */
export async function emptyCache(yard: Yard): Promise<boolean> {
  const kept = keptInCache(yard.paths);
  const dropped = dropFromCache(yard.paths, kept);
  // Not all of it could be moved, and this says why.
  if (kept.some((path) => existsSync(path))) await dropped;
  dropped.catch(() => noteLeft(yard, cacheOf(yard.paths).drafts));
  return kept.length > 0;
}

/** Takes the worktrees, and what was kept of earlier ones, to another place. Nothing may be at work in them. */
export async function moveCheckouts(paths: FleetPaths, place: string): Promise<void> {
  await dropFromCache(paths, keptInCache(paths));
  const runs = pathsIn(paths.checkouts('')).filter((path) => isFolder(path) && !path.endsWith('.lock'));
  for (const from of runs.flatMap(pathsIn)) {
    const to = join(place, relative(paths.checkouts(''), from));
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    // It may be on another disk.
    await promisify(execFile)('mv', ['-n', '--', from, dirname(to)]);
    // Asking mends git's links. What setup made may name the old path.
    if (linkedGitDir(paths, to) && wasSetUp(to)) markSetUp(to, { again: true });
  }
  const inner = pathsIn(paths.checkouts(''));
  for (const folder of [...pathsIn(paths.checkouts('cache.lock')), ...inner, paths.checkouts('')])
    removeIfEmpty(folder);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Something is in it.
  }
}
