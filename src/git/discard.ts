import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { failed, messageOf } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { oneLine } from '../core/text.ts';
import type { Checkout } from './checkout.ts';
import type { Repository } from './repository.ts';

const run = promisify(execFile);

/** Ends the name of a checkout that is being deleted. */
export const REMOVED = '~removed';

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
  if (trash.length === 0) return;
  // Done here, deleting a large node_modules would hold up the event loop for seconds.
  const remove = (): Promise<unknown> => run('rm', ['-rf', '--', ...trash]);
  try {
    await remove().catch(async () => {
      // Some build tools leave read-only folders.
      await run('chmod', ['-R', 'u+rwX', ...trash]).catch(() => {});
      await remove();
    });
  } catch (error) {
    throw failed(`${trash[0]} could not be deleted. Delete it by hand. ${oneLine(messageOf(error), 400)}`);
  }
}

function trashOf(repo: Repository, path: string): [files: string, records: string] {
  const key = createHash('sha256').update(path).digest('hex').slice(0, 12);
  return [path + REMOVED, join(repo.commonDir, `panefleet-removed-${key}`)];
}
