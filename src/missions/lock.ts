import { randomUUID } from 'node:crypto';
import { closeSync, constants, existsSync, openSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed, messageOf, refused } from '../core/problem.ts';
import { openFifo } from './fifo.ts';

const PREFIX = '.lock-';
const MOST_TRIES = 400;

/**
 * Lets one command at a time change a checkout's missions. Each makes a named pipe, holds it open, and
 * goes ahead if it then sees no other that is held. The kernel lets go when a process dies, so a dead
 * claim is known at once, with no pid to be reused or hidden by an agent's sandbox. The pipes lie in
 * missions/ because sandboxes may forbid writing to .git; git does not see them.
 */
export async function withLock<Result>(
  checkout: string,
  work: () => Promise<Result> | Result,
): Promise<Result> {
  const dir = join(checkout, 'missions');
  for (let tries = 1; tries <= MOST_TRIES; tries++) {
    const mine = join(dir, PREFIX + randomUUID());
    const fd = await claim(mine);
    try {
      const claims = readdirSync(dir).filter((name) => name.startsWith(PREFIX));
      const rivals = claims.map((name) => join(dir, name)).filter((path) => path !== mine && stillHeld(path));
      // A rival may have swept our claim away in the moment before we opened it.
      if (fd !== null && rivals.length === 0 && existsSync(mine)) return await work();
    } finally {
      rmSync(mine, { force: true });
      if (fd !== null) closeSync(fd);
    }
    await sleep(Math.random() * Math.min(20 * tries, 300));
  }
  throw refused(
    'Another mission command has been at work in this checkout for a minute. End it, or try again.',
  );
}

const claim = (path: string): Promise<number | null> =>
  openFifo(path).catch((error: NodeJS.ErrnoException) => {
    if (error.syscall === 'open' && error.code === 'ENOENT') return null;
    throw failed(
      `Could not lock missions/, which must be writable and able to hold a named pipe: ${messageOf(error)}`,
    );
  });

/** Sweeps the claim away if it is not. */
function stillHeld(path: string): boolean {
  try {
    closeSync(openSync(path, constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENXIO' && code !== 'ENOENT') throw error;
    rmSync(path, { force: true });
    return false;
  }
}
