import { chmodSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Repository } from './repository.ts';

/** Closes a new checkout, and our folders above it, to whoever cannot enter the repository. */
export function keepAsPrivate({ root, commonDir, checkouts }: Repository, path: string): void {
  const mask = reachInto(root) & reachInto(commonDir);
  narrow(path, mask);
  const ours = checkouts?.('') ?? `${root}.panefleet`;
  for (let dir = dirname(path); `${dir}/`.startsWith(`${ours}/`); dir = dirname(dir)) narrow(dir, mask);
}

/** The permission bits of those who can get from `root` down to its entry `name`. */
export const reachOf = (root: string, name: string): number =>
  name === '.' ? 0o777 : reachInto(join(root, dirname(name))) & reachOf(root, dirname(name));

export function narrow(path: string, mask: number): void {
  const { mode } = statSync(path);
  if (mode & 0o777 & ~mask) chmodSync(path, mode & (0o7000 | mask));
}

function reachInto(dir: string): number {
  const { mode } = statSync(dir);
  return 0o700 | (mode & 0o010 ? 0o070 : 0) | (mode & 0o001 ? 0o007 : 0);
}
