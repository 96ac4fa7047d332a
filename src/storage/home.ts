import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { textOf } from '../files/if-there.ts';
import type { Repository } from '../git/repository.ts';
import { isPersonsWorktree, leadingWorktree } from '../git/standing.ts';

/**
 * Where the current run is at home: the user's checkout that it was started from, the folder of that whose
 * panefleet.json it obeys (empty for the top), and the place that `worktrees` names.
 */
export type Home = { root: string; folder: string; worktrees?: string };

export const homeFile = (commonDir: string): string => join(commonDir, 'panefleet', '.home.json');

/** The main checkout stands in for a worktree that has been removed. */
export function readHome({ root, commonDir }: Repository): Home {
  const usual = existsSync(root) ? root : (leadingWorktree(commonDir) ?? root);
  const text = textOf(homeFile(commonDir));
  if (!text) return { root: usual, folder: '' };
  const stored: Home = JSON.parse(text);
  const linked = resolve(commonDir, stored.root);
  return { ...stored, root: isPersonsWorktree(commonDir, linked) ? linked : usual };
}

/** Relative, so that the repository can move. */
export const homeText = (commonDir: string, home: Home): string =>
  JSON.stringify({ ...home, root: relative(commonDir, home.root) });
