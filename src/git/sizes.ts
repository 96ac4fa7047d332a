import { HEADS } from './branches.ts';
import { partingOf } from './diff.ts';
import { git } from './run.ts';

type Lines = { added: number; removed: number };

/** `largest` are the first few of its `files`, by lines changed. */
export type DiffStat = Lines & { files: number; largest: (Lines & { path: string })[] };

const MOST_LISTED = 40;
const ENTRY = /(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0/g;

/** How much `head` has changed since it parted from `base`. A binary file counts no lines. */
export async function diffStat(root: string, base: string, head: string): Promise<DiffStat> {
  const parted = await partingOf(root, base, head);
  const options = ['-r', '--find-renames', '--numstat', '-z', '--end-of-options'];
  const listing = await git(root, ['diff-tree', ...options, parted, head, '--']);
  const files = Array.from(listing.matchAll(ENTRY), ([, added, removed, path = '']) => ({
    path,
    added: Number(added) || 0,
    removed: Number(removed) || 0,
  }));
  const total = (side: keyof Lines): number => files.reduce((sum, file) => sum + file[side], 0);
  const largest = files.toSorted((a, b) => b.added + b.removed - a.added - a.removed).slice(0, MOST_LISTED);
  return { added: total('added'), removed: total('removed'), files: files.length, largest };
}

/** How many commits a branch has that `base` lacks. Merges are left out, since that of a promotion adds nothing. */
export async function commitsBeyond(root: string, base: string, branch: string): Promise<number> {
  const range = `${base}..${HEADS}${branch}`;
  return Number(await git(root, ['rev-list', '--count', '--no-merges', '--end-of-options', range, '--']));
}
