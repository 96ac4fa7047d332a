import { git } from './run.ts';

/**
 * The clean-tree rule: tracked changes and untracked files in a checkout and its submodules, leaving
 * aside the given files and folders (relative to its root).
 */
export async function dirtyPaths(checkout: string, aside: string[] = []): Promise<string[]> {
  const status = await git(checkout, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
    '--ignore-submodules=none',
    '--',
    ':/',
    ...aside.map((path) => `:(top,exclude,literal)${path}`),
  ]);
  return status
    .split('\0')
    .filter(Boolean)
    .map((entry) => entry.slice(3));
}
