import { lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Checkout } from './checkout.ts';
import { copiedFiles } from './copies.ts';
import { isFolder } from './layout.ts';
import { someOf } from './naming.ts';
import { handMadeFiles } from './remade.ts';
import type { Repository } from './repository.ts';

/** No unit's id has a tilde. */
const folderBeside = (worktree: string): string => `${worktree}~kept`;

/** Moves out of a worktree that is about to go what git does not have and nothing would make again. */
export async function setHandMadeAside(repo: Repository, checkout: Checkout): Promise<void> {
  // An edited copy keeps the whole worktree, so these are still as their originals.
  const copies = copiedFiles(checkout);
  const names = (await handMadeFiles(repo, checkout)).filter((name) => !copies.has(name));
  const folder = folderBeside(checkout.path);
  if (names.length > 0) mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of names) {
    let to = join(folder, name);
    // The unit may have had a worktree before.
    for (let count = 2; lstatSync(to, { throwIfNoEntry: false }); count++)
      to = join(folder, `${name}.${count}`);
    await mkdir(dirname(to), { recursive: true });
    await rename(join(checkout.path, name), to);
  }
}

/** What was set aside from the worktree at this path, and where, in words for a person. */
export function whatWasSetAside(worktree: string): string | null {
  const folder = folderBeside(worktree);
  if (!isFolder(folder)) return null;
  return `files that git ignores and nothing makes again are kept in ${folder}: ${someOf(readdirSync(folder).sort())}`;
}
