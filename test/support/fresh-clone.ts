import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { checkoutAt, makeRepo } from './repo.ts';

export const ROOT = join(import.meta.dirname, '../..');
export const INSTALLING = { timeout: 900_000 };

// What `npm test` hands down would steer an install.
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(local_)?prefix|package_|lifecycle_)|^NODE_ENV$/.test(name),
  ),
);

export const asUser = (cwd, env = {}) => execa({ cwd, env: { ...userEnv, ...env }, extendEnv: false });

/** A repository with the working tree as it is now, as a fresh clone would have it. */
export function freshClone() {
  const clone = makeRepo({ name: 'panefleet' });
  const files = checkoutAt(ROOT)
    .git('ls-files', '--cached', '--others', '--exclude-standard', '-z')
    .split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(clone.dir, file));
  clone.git('add', '--all');
  clone.git('commit', '-m', 'Take the working tree');
  return clone.dir;
}
