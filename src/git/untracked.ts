import { existsSync, type Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isDependency } from './dependencies.ts';
import { git, nulSeparated } from './run.ts';

const CACHES =
  /(^|\/)(\.(next|nuxt|svelte-kit|turbo|parcel-cache|gradle|dart_tool|nyc_output|eslintcache|DS_Store)|[^/]+\.(pyc|tsbuildinfo))$/;

/**
 * Every file of a checkout and its submodules that git does not track, ignored or not.
 * Dependencies and caches are left out: a tool makes them again, and they are most of the files.
 * `tops` saves a listing for one who has it.
 */
export async function untrackedFiles(checkout: string, tops?: string[]): Promise<Map<string, Stats>> {
  const files = new Map<string, Stats>();

  async function add(name: string): Promise<void> {
    const found = await lstat(join(checkout, name)).catch(() => null);
    if (!found || CACHES.test(name) || isDependency(checkout, name)) return;
    if (found.isFile() || found.isSymbolicLink()) files.set(name, found);
    if (!found.isDirectory() || existsSync(join(checkout, name, 'CACHEDIR.TAG'))) return;
    // A container may have left a folder that we can neither read nor delete.
    const children = await readdir(join(checkout, name)).catch(() => []);
    await Promise.all(children.map((child) => add(join(name, child))));
  }

  async function addRepository(prefix: string): Promise<void> {
    const dir = join(checkout, prefix);
    const [others, index] = await Promise.all([
      (prefix === '' && tops) || untrackedTops(dir),
      existsSync(join(dir, '.gitmodules')) ? git(dir, ['ls-files', '--stage', '-z']) : '',
    ]);
    await Promise.all(others.map((name) => add(join(prefix, name.replace(/\/$/, '')))));
    for (const [, name = ''] of index.matchAll(/(?:^|\0)160000 \w+ 0\t([^\0]+)/g))
      if (existsSync(join(dir, name, '.git'))) await addRepository(join(prefix, name));
  }

  await addRepository('');
  return files;
}

/** What git does not track, ignored or not. A folder with no tracked file is one entry, with a slash at its end. */
export const untrackedTops = async (checkout: string): Promise<string[]> =>
  nulSeparated(await git(checkout, ['ls-files', '--others', '--directory', '-z']));

/** The files that these globs or folders take in, whether git tracks them or not. */
export async function filesMatching(checkout: string, globs: string[], except: string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const specs = globs.flatMap((glob) => [`:(glob)${glob}`, `:(glob)${glob}/**`]);
  const skipped = except.map((glob) => `--exclude=/${glob}`);
  const listing = await git(checkout, ['ls-files', '--cached', '--others', '-z', ...skipped, '--', ...specs]);
  return [...new Set(nulSeparated(listing))].sort();
}
