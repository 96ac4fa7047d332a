import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isVacant, readLine } from './layout.ts';
import { dropStaleLocks } from './locks.ts';
import { git } from './run.ts';

export type Checkout = { path: string; gitDir: string };

/** Lies in the git folder while the files are being written, and holds the pid of the git that writes. */
const FILLING = 'panefleet-filling';
const ORPHAN_WAIT_MS = 60_000;
const TO_HEAD = ['read-tree', '--reset', '-u', '--no-recurse-submodules', 'HEAD'];
const PARALLEL = ['-c', 'checkout.workers=0', '-c', 'checkout.thresholdForParallelism=2000'];

/** Writes the files of a checkout that has none yet, or whose writing was cut short. */
export function fill(checkout: Checkout, signal?: AbortSignal): Promise<void> {
  // An index that outlived its folder may hold staged work.
  const staged = () =>
    hasIndex(checkout.gitDir) && ['checkout-index', '--all', '--force', '--index', '--quiet'];
  return write(checkout, () => staged() || TO_HEAD, signal);
}

/** Makes its index and its tracked files those of HEAD, and writes only what differs. */
export const resetToHead = (
  checkout: Checkout,
  signal?: AbortSignal,
  env?: NodeJS.ProcessEnv,
): Promise<void> => write(checkout, () => TO_HEAD, signal, env);

async function write(
  { path, gitDir }: Checkout,
  args: () => string[],
  signal?: AbortSignal,
  env?: NodeJS.ProcessEnv,
): Promise<void> {
  const marker = join(gitDir, FILLING);
  await outwaitOrphan(gitDir, signal);
  writeFileSync(marker, '');
  dropStaleLocks(gitDir);
  await git(path, [...PARALLEL, ...args()], {
    signal,
    env,
    onSpawn: (pid) => writeFileSync(marker, `${pid}`),
  });
  rmSync(marker);
}

/** No worker has had this checkout since it was made or lost, so writing its files destroys nothing. */
export const isUnfilled = ({ path, gitDir }: Checkout): boolean =>
  existsSync(join(gitDir, FILLING)) || isVacant(path);

export const hasIndex = (gitDir: string): boolean => existsSync(join(gitDir, 'index'));

/** The git of a supervisor that was killed may still be writing. It is never signalled: pids get reused. */
export async function outwaitOrphan(gitDir: string, signal?: AbortSignal): Promise<void> {
  const pid = Number(readLine(join(gitDir, FILLING)));
  const deadline = performance.now() + ORPHAN_WAIT_MS;
  while (pid && existsSync(join(gitDir, 'index.lock')) && isAlive(pid) && performance.now() < deadline) {
    await sleep(50, undefined, { signal });
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
