import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** A plan's name is its path from `root`, and that of ralph's ends in its branch. */
export const isPlanIn =
  (root: string) =>
  (name: string): boolean =>
    [name, name.replace(/ \([^()]*\)$/, '')].some((path) => existsSync(resolve(root, path)));
