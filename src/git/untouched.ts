import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { textOf } from '../files/if-there.ts';
import { occupiedIn } from '../files/occupied.ts';
import { touchedSince } from '../files/touched.ts';
import type { Repository } from './repository.ts';
import { git, nulSeparated } from './run.ts';

/**
 * Moves to the record's `files` every tracked folder of a checkout in which nothing has happened since the record
 * was made, and no process stands. Returns whether they may be used.
 */
export async function gatherUntouched(repo: Repository, record: string, checkout: string): Promise<boolean> {
  const real = realpathSync(checkout);
  const [{ exact, paths }, occupied, listing] = await Promise.all([
    touchedSince(record, checkout, 'node_modules'),
    occupiedIn(real),
    git(repo.root, ['ls-tree', '--full-tree', '-r', '-d', '--name-only', '-z', textOf(join(record, 'sha'))]),
  ]);
  if (!exact) return false;
  const tracked = new Set(nulSeparated(listing));
  const touched = new Set(['.']);
  for (const path of [...paths, ...occupied.map((folder) => relative(real, folder))])
    for (let at = path || '.'; !touched.has(at); at = dirname(at)) touched.add(at);

  const files = join(record, 'files');
  const moveFrom = (folder: string): void => {
    const whole: string[] = [];
    for (const entry of readdirSync(join(checkout, folder), { withFileTypes: true })) {
      const name = join(folder, entry.name);
      if (!entry.isDirectory() || !tracked.has(name)) continue;
      if (touched.has(name)) moveFrom(name);
      else whole.push(name);
    }
    if (whole.length > 0) mkdirSync(join(files, folder), { recursive: true });
    for (const name of whole) renameSync(join(checkout, name), join(files, name));
  };
  moveFrom('.');
  if (!existsSync(files)) return false;
  // What lies within a folder that was renamed keeps its times.
  const env = { GIT_DIR: repo.commonDir, GIT_WORK_TREE: files, GIT_INDEX_FILE: join(record, 'index') };
  return !(await git(files, ['-c', 'core.fsmonitor=', 'ls-files', '--others', '--directory'], { env }));
}
