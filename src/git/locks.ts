import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '../core/problem.ts';
import { HEADS } from './branches.ts';
import type { Repository } from './repository.ts';
import { inTheWay, tableLockOf } from './run.ts';

/** A git that lives lets go of a reftable sooner. */
const STALE_MS = 5000;
const SAME_UPDATE_MS = 1000;

/** A worker that is killed inside a git command leaves these. Only for a checkout that has no worker now. */
export function dropStaleLocks(gitDir: string): void {
  const locks = ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock'].map((lock) => join(gitDir, lock));
  for (const lock of [...locks, tableLockOf(gitDir)]) rmSync(lock, { force: true });
}

/**
 * The same for the lock on a unit's branch. In a reftable all branches share one, so it goes only if it has
 * stood still and was taken right after the worktree's own, as a commit takes it. Any other is named.
 */
export async function dropBranchLock(repo: Repository, branch: string, gitDir?: string): Promise<void> {
  const loose = join(repo.commonDir, `${HEADS}${branch}.lock`);
  if (existsSync(loose)) rmSync(loose);

  const shared = tableLockOf(repo.commonDir);
  const taken = timeOf(shared);
  if (taken === undefined) return;
  const deadline = performance.now() + Math.min(STALE_MS, taken + STALE_MS - Date.now());
  while (timeOf(shared) === taken && performance.now() < deadline) await sleep(50);
  if (timeOf(shared) !== taken) return;
  const own = gitDir && timeOf(tableLockOf(gitDir));
  if (!own || taken < own || taken > own + SAME_UPDATE_MS) throw failed(inTheWay(shared));
  rmSync(shared, { force: true });
}

const timeOf = (lock: string): number | undefined => statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
