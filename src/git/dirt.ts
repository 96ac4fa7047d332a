import { git, nulSeparated } from './run.ts';
import { asSetupLeft, readSetupRecord } from './setup-record.ts';

/**
 * The clean-tree rule: tracked changes and untracked files in a checkout and its submodules, leaving
 * aside the given files and folders (relative to its root), or only what is untracked in them.
 * What `setup` did there is left aside too.
 */
export async function dirtyPaths(
  checkout: string,
  aside: string[] = [],
  asideIfUntracked: string[] = [],
): Promise<string[]> {
  const setup = readSetupRecord(checkout);
  const untracked = [...asideIfUntracked, ...setup.made];

  const only = untracked.map((path) => `:(top,literal)${path}`);
  const lists = await Promise.all([
    status(checkout, 'normal', [':/', ...without([...aside, ...untracked])]),
    only.length > 0 ? status(checkout, 'no', [...only, ...without(aside)]) : [],
  ]);
  const rewritten = new Set(asSetupLeft(checkout, setup).flatMap((path) => [` M ${path}`, ` D ${path}`]));
  return lists.flat().flatMap((entry) => (rewritten.has(entry) ? [] : entry.slice(3)));
}

/** Changes to tracked files alone, outside the given files and folders. */
export async function trackedChanges(checkout: string, aside: string[]): Promise<string[]> {
  return (await status(checkout, 'no', [':/', ...without(aside)])).map((entry) => entry.slice(3));
}

const without = (paths: string[]): string[] => paths.map((path) => `:(top,exclude,literal)${path}`);

async function status(checkout: string, untracked: 'normal' | 'no', pathspecs: string[]): Promise<string[]> {
  // As config, unlike as a flag, this reaches the submodules too.
  const config = ['-c', `status.showUntrackedFiles=${untracked}`];
  const flags = ['--porcelain', '-z', '--no-renames', '--ignore-submodules=none'];
  return nulSeparated(await git(checkout, [...config, 'status', ...flags, '--', ...pathspecs]));
}
