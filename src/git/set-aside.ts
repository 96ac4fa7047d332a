import { lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { shortSha } from '../core/text.ts';
import type { Checkout } from './checkout.ts';
import { copiedFiles } from './copies.ts';
import { isFolder, readLine } from './layout.ts';
import { someOf } from './naming.ts';
import { handMadeFiles } from './remade.ts';
import type { Repository } from './repository.ts';
import { tryGit } from './run.ts';
import { wallFolder } from './wall/wall.ts';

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

/** The checkout's own stash goes with its git folder, which outlives a folder that was deleted. Each entry is kept as a patch. */
export async function setStashAside({ root }: Repository, { path, gitDir }: Checkout): Promise<void> {
  const log = join(wallFolder(gitDir).stash, 'logs', 'refs', 'stash');
  for (const [, sha = ''] of (readLine(log) ?? '').matchAll(/^\w+ (\w+) /gm)) {
    // The third parent, if there is one, holds the untracked files.
    const parts = await Promise.all([patchOf(root, `${sha}^`, sha), patchOf(root, '--root', `${sha}^3`)]);
    mkdirSync(folderBeside(path), { recursive: true, mode: 0o700 });
    writeFileSync(join(folderBeside(path), `stash-${shortSha(sha)}.patch`), Buffer.concat(parts));
  }
}

/** As bytes, since a file's text need not be UTF-8. */
async function patchOf(root: string, ...range: string[]): Promise<Buffer> {
  const into = new PassThrough();
  const args = ['diff-tree', '--patch', '--binary', '--no-commit-id', ...range, '--'];
  const [bytes] = await Promise.all([buffer(into), tryGit(root, args, { into })]);
  return bytes;
}

/** What was set aside from the worktree at this path, and where, in words for a person. */
export function whatWasSetAside(worktree: string): string | null {
  const folder = folderBeside(worktree);
  if (!isFolder(folder)) return null;
  return `files that are in no commit and that nothing makes again are kept in ${folder}: ${someOf(readdirSync(folder).sort())}`;
}
