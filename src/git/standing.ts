import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gitDirPointer, linkedGitDirs, readLine, realPath, recordedCheckout } from './layout.ts';

/** One of these lies in the git folder of each checkout that panefleet has made. */
const OUR_MARKS = ['panefleet-branch', 'panefleet-throwaway'];

/** Whether that is a linked worktree of this repository that a person made. */
export function isPersonsWorktree(commonDir: string, checkout: string): boolean {
  const pointer = gitDirPointer(checkout);
  if (!pointer || dirname(realPath(pointer)) !== join(commonDir, 'worktrees')) return false;
  return existsSync(pointer) && !OUR_MARKS.some((mark) => existsSync(join(pointer, mark)));
}

/** What stands for a bare repository's main checkout: the worktree of its HEAD's branch, or else any. */
export function leadingWorktree(commonDir: string): string | undefined {
  const head = readLine(join(commonDir, 'HEAD'));
  const isOnHead = (gitDir: string) => Number(readLine(join(gitDir, 'HEAD')) === head);
  return linkedGitDirs({ commonDir })
    .sort((a, b) => isOnHead(b) - isOnHead(a))
    .flatMap((gitDir) => recordedCheckout(gitDir) ?? [])
    .find((checkout) => isPersonsWorktree(commonDir, checkout));
}

export const isBare = (commonDir: string): boolean =>
  /^\s*bare\s*=\s*true/im.test(
    ['config', 'config.worktree'].map((name) => readLine(join(commonDir, name))).join('\n'),
  );

/** What the folder of our checkouts is named after. One with a leading dot would keep servers from their files. */
export function namesakeOf(root: string, commonDir: string): string {
  if (join(root, '.git') === commonDir || !isBare(commonDir)) return root;
  return basename(commonDir).startsWith('.') ? dirname(commonDir) : commonDir;
}
