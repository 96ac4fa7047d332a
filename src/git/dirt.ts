import { git, nulSeparated } from './run.ts';

/**
 * The clean-tree rule: tracked changes and untracked files in a checkout and its submodules, leaving
 * aside the given files and folders (relative to its root), or only what is untracked in them.
 */
export async function dirtyPaths(
  checkout: string,
  aside: string[] = [],
  asideIfUntracked: string[] = [],
): Promise<string[]> {
  const without = (paths: string[]): string[] => paths.map((path) => `:(top,exclude,literal)${path}`);
  const only = asideIfUntracked.map((path) => `:(top,literal)${path}`);
  const lists = await Promise.all([
    status(checkout, 'normal', [':/', ...without([...aside, ...asideIfUntracked])]),
    only.length > 0 ? status(checkout, 'no', [...only, ...without(aside)]) : [],
  ]);
  return lists.flat();
}

async function status(checkout: string, untracked: 'normal' | 'no', pathspecs: string[]): Promise<string[]> {
  // As config, unlike as a flag, this reaches the submodules too.
  const config = ['-c', `status.showUntrackedFiles=${untracked}`];
  const flags = ['--porcelain', '-z', '--no-renames', '--ignore-submodules=none'];
  const entries = await git(checkout, [...config, 'status', ...flags, '--', ...pathspecs]);
  return nulSeparated(entries).map((entry) => entry.slice(3));
}
