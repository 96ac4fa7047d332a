import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolders } from '../files/folders.ts';
import { pathsIn } from '../files/if-there.ts';
import type { FleetPaths } from '../storage/paths.ts';

/**
 * What is kept to make checkouts quickly. It lies beside them, since a rename or a clone needs the same disk.
 * A builder's files are written by the user's own settings and all others by the commit's, so each kind has its spares.
 */
export function cacheOf(paths: FleetPaths) {
  const at = (name: string): string => join(paths.checkouts('cache.lock'), name);
  return { outputs: at('outputs'), scratch: at('scratch'), worktrees: at('worktrees'), drafts: at('drafts') };
}

/** Setup's outputs and the spare checkouts. */
export function keptInCache(paths: FleetPaths): string[] {
  const { outputs, scratch, worktrees } = cacheOf(paths);
  return [outputs, scratch, worktrees].flatMap(pathsIn);
}

/** Whatever is copied or deleted lies in a draft meanwhile, so that a crash leaves nothing half there. */
export async function inDraft<Result>(
  paths: FleetPaths,
  work: (draft: string) => Promise<Result>,
): Promise<Result> {
  const draft = join(cacheOf(paths).drafts, randomUUID());
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  try {
    return await work(draft);
  } finally {
    await removeFolders([draft]);
  }
}

/** Takes folders out of the cache, or a checkout, at once, and then deletes them. Whoever is using one just now does without. */
export async function dropFromCache(paths: FleetPaths, folders: string[]): Promise<void> {
  if (folders.length === 0) return;
  await inDraft(paths, async (draft) => {
    for (const folder of folders) renameSync(folder, join(draft, randomUUID()));
  });
}
