import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isVacant, readLine } from './layout.ts';
import { dropStaleLocks } from './locks.ts';
import { git } from './run.ts';

export type Checkout = { path: string; gitDir: string };

/** Lies in the git folder while the files are being written, and holds the pid of the git that writes. */
const FILLING = 'panefleet-filling';
/** Lies there while the index is a spare's, and so not yet that of HEAD. */
const SPARE = 'panefleet-spare';
const ORPHAN_WAIT_MS = 60_000;
const PARALLEL = ['-c', 'checkout.workers=0', '-c', 'checkout.thresholdForParallelism=2000'];
/** For an index that stands alone, and by which git takes no file on trust. */
const PLAIN_INDEX = [
  ...['splitIndex=false', 'untrackedCache=false', 'fsmonitor='],
  ...['ignoreStat=false', 'trustctime=true', 'checkStat=default'],
].flatMap((setting) => ['-c', `core.${setting}`]);

/** Writes the files of a checkout that has none yet, or whose writing was cut short. */
export async function fill(
  { path, gitDir }: Checkout,
  signal?: AbortSignal,
  env?: NodeJS.ProcessEnv,
): Promise<void> {
  const marker = join(gitDir, FILLING);
  await outwaitOrphan(gitDir, signal);
  writeFileSync(marker, '');
  dropStaleLocks(gitDir);
  // An index that outlived its folder may hold staged work.
  const args =
    hasIndex(gitDir) && !existsSync(join(gitDir, SPARE))
      ? ['checkout-index', '--all', '--force', '--index', '--quiet']
      : [...PLAIN_INDEX, 'read-tree', '--reset', '-u', '--no-recurse-submodules', 'HEAD'];
  await git(path, [...PARALLEL, ...args], { signal, env, onSpawn: (pid) => writeFileSync(marker, `${pid}`) });
  rmSync(join(gitDir, SPARE), { force: true });
  rmSync(marker);
}

/** Call it before another checkout's index and files are put in, so that `fill` makes them HEAD's, after a crash too. */
export function markAsSpare({ gitDir }: Checkout): void {
  for (const name of [FILLING, SPARE]) writeFileSync(join(gitDir, name), '');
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
