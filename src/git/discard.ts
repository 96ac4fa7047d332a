import { createHash, randomBytes } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Problem } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { oneLine } from '../core/text.ts';
import { removeFolders } from '../files/folders.ts';
import type { Checkout } from './checkout.ts';
import type { Repository } from './repository.ts';

/** Ends the name of a checkout that is being deleted. */
export const REMOVED = '~removed';
/** Is in the name of what remains of one that could not be deleted. */
export const LEFT = '~left-';

/** It holds another user's files, such as those that a container wrote as root. */
export class Undeletable extends Problem {}

/**
 * Deletes a linked worktree, whatever it holds. Both its folders are renamed first, so that a crash
 * never leaves half a worktree, which would look like one with uncommitted deletions.
 */
export async function discard(repo: Repository, { path, gitDir }: Checkout): Promise<void> {
  const [files, records] = trashOf(repo, path);
  await emptyTrash(repo, path);
  await serially(repo.commonDir, async () => {
    if (existsSync(path)) renameSync(path, files);
    renameSync(gitDir, records);
  });
  await emptyTrash(repo, path);
}

/** Finishes a `discard` that was cut short. */
export async function emptyTrash(repo: Repository, path: string): Promise<void> {
  const trash = trashOf(repo, path).filter((dir) => existsSync(dir));
  try {
    await removeFolders(trash);
  } catch (error) {
    const why = oneLine(messageOf(error), 400);
    throw new Undeletable(1, `${trash[0]} could not be deleted. Delete it by hand. ${why}`);
  }
}

/** Moves what could not be deleted out of the way of the next `discard`, and returns where it now lies. */
export function setTrashAside(repo: Repository, path: string): string | null {
  const trash = trashOf(repo, path).filter((dir) => existsSync(dir));
  // In the same folder: to move another user's folder to a different one takes the right to write in it.
  const suffix = LEFT + randomBytes(3).toString('hex');
  const asideOf = (dir: string): string => (dir === path + REMOVED ? path : dir) + suffix;
  for (const dir of trash) renameSync(dir, asideOf(dir));
  return trash[0] ? asideOf(trash[0]) : null;
}

function trashOf(repo: Repository, path: string): [files: string, records: string] {
  const key = createHash('sha256').update(path).digest('hex').slice(0, 12);
  return [path + REMOVED, join(repo.commonDir, `panefleet-removed-${key}`)];
}
