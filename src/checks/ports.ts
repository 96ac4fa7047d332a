import { randomInt } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { failed } from '../core/problem.ts';
import { textOf } from '../files/if-there.ts';

export const PORTS_IN_BLOCK = 10;

/** Above the ports that tools default to, and below those that Linux and macOS give to outgoing connections. */
const FIRST = 20_000;
const BLOCKS = 1270;

/** On Linux the wildcard clashes with every address. On macOS each clashes only with itself. */
const HOSTS = process.platform === 'linux' ? [undefined] : ['127.0.0.1', '::1', '0.0.0.0', '::'];

/** `folder` is shared by all of a user's repositories. `holds` tells whether the owner of a claim still wants it. */
type Claims = { folder: string; holds(owner: string, port: number): boolean };

/**
 * Claims a block on which nothing listens, and returns its first port. `record` must make `holds` true.
 * The search starts anywhere: a server may be unable to bind a port that another has only just left.
 */
export async function claimBlock(
  claims: Claims,
  owner: string,
  record: (port: number) => void,
): Promise<number> {
  const start = randomInt(BLOCKS);
  for (let step = 0; step < BLOCKS; step++) {
    const port = FIRST + ((start + step) % BLOCKS) * PORTS_IN_BLOCK;
    if (isClaimed(claims, port) || !(await isQuiet(port))) continue;
    record(port);
    if (claim(claims, owner, port)) return port;
  }
  throw failed(`No ${PORTS_IN_BLOCK} ports in a row are free from ${FIRST} on. Run: panefleet clean`);
}

/** Whether the block is now the owner's. A reboot takes the claims, so a holder renews its own. */
export function claim(claims: Claims, owner: string, port: number): boolean {
  const file = join(claims.folder, String(port));
  const earlier = textOf(file);
  if (earlier === owner) return true;
  if (earlier && claims.holds(earlier, port)) return false;
  if (earlier) rmSync(file, { force: true });
  mkdirSync(claims.folder, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(file, owner, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

export function unclaim({ folder }: Claims, owner: string, port: number): void {
  const file = join(folder, String(port));
  if (textOf(file) === owner) rmSync(file, { force: true });
}

function isClaimed({ folder, holds }: Claims, port: number): boolean {
  const owner = textOf(join(folder, String(port)));
  return owner !== '' && holds(owner, port);
}

async function isQuiet(first: number): Promise<boolean> {
  for (let port = first; port < first + PORTS_IN_BLOCK; port++) if (await isInUse(port)) return false;
  return true;
}

export async function isInUse(port: number): Promise<boolean> {
  for (const host of HOSTS) {
    const code = await new Promise((resolve) => {
      const server = createServer((socket) => socket.destroy());
      server.on('error', (error: NodeJS.ErrnoException) => resolve(error.code));
      server.listen({ port, host }, () => server.close(() => resolve(null)));
    });
    if (code === 'EADDRINUSE') return true;
  }
  return false;
}
