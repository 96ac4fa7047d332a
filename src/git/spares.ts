import { randomUUID } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pin } from '../core/pin.ts';
import { removeFolders } from '../files/folders.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { markMoment, touchedSince } from '../files/touched.ts';
import type { Checkout } from './checkout.ts';
import type { Repository } from './repository.ts';
import { askGit, git, nulSeparated } from './run.ts';

// A spare is what nothing touched of a large checkout: whole folders as git wrote them, with the index of that
// moment. The next checkout begins from it. Its top folder and its git folder are new all the same.

/** The index of about a thousand files. Fewer are written anew as quickly. */
const LEAST_INDEX_BYTES = 80_000;
const MOST_SPARES = 4;
const READY = 'ready-';

const gathering = new Set<Promise<void>>();

const recordOf = (spares: string, checkout: string): string => join(spares, `of-${basename(checkout)}`);

export const givesSpare = (spares: string, checkout: string): boolean =>
  existsSync(recordOf(spares, checkout));

/** Moves a spare into an empty checkout of `sha`, if there is one that git would have written the same way. Returns git's settings, if it had to ask for them. */
export async function takeSpare(
  spares: string,
  { path, gitDir }: Checkout,
  sha: string,
): Promise<string | undefined> {
  if (readyIn(spares).length === 0) await Promise.all(gathering);
  const [ready] = readyIn(spares);
  if (!ready) return undefined;
  const spare = recordOf(spares, path);
  renameSync(ready, spare);
  try {
    const attributes = [':(glob)**/.gitattributes', '.lfsconfig'];
    const compare = ['diff-tree', '-r', '--name-only', textOf(join(spare, 'sha')), sha, '--', ...attributes];
    const [differing, settings] = await Promise.all([
      git(path, compare).catch(() => 'unknown'),
      settingsOf(path),
    ]);
    if (differing || settings !== textOf(join(spare, 'settings'))) return settings;
    for (const from of pathsIn(join(spare, 'files'))) renameSync(from, join(path, basename(from)));
    copyFileSync(join(spare, 'index'), join(gitDir, 'index'));
    return settings;
  } finally {
    await removeFolders([spare]);
  }
}

/** Call it when git has just written a checkout, before anything else is in it. */
export async function noteAsWritten(
  spares: string,
  { path, gitDir }: Checkout,
  sha: string,
  known?: string,
): Promise<void> {
  if (statSync(join(gitDir, 'index')).size < LEAST_INDEX_BYTES) return;
  const record = recordOf(spares, path);
  mkdirSync(record, { recursive: true, mode: 0o700 });
  // Whatever runs in the checkout may write to its own.
  copyFileSync(join(gitDir, 'index'), join(record, 'index'));
  writeFileSync(join(record, 'sha'), sha);
  const [settings] = await Promise.all([known || settingsOf(path), markMoment(record)]);
  writeFileSync(join(record, 'settings'), settings);
}

/** Takes what is untouched out of a checkout that is about to go. Whatever is in doubt is not kept. */
export async function keepSpare(repo: Repository, spares: string, checkout: string): Promise<void> {
  const record = recordOf(spares, checkout);
  if (!existsSync(record)) return;
  const work = gather(repo, record, checkout).catch(() => {});
  gathering.add(work);
  await work;
  gathering.delete(work);
  await dropRecord(spares, checkout);
}

export const dropRecord = (spares: string, checkout: string): Promise<void> =>
  removeFolders([recordOf(spares, checkout)].filter(existsSync));

/** The records that a crash left, of any checkouts but these. */
export const strayRecords = (spares: string, checkouts: string[]): string[] =>
  pathsIn(spares).filter(
    (path) => !basename(path).startsWith(READY) && !checkouts.some((each) => recordOf(spares, each) === path),
  );

async function gather(repo: Repository, record: string, checkout: string): Promise<void> {
  const [{ exact, paths }, listing] = await Promise.all([
    touchedSince(record, checkout, 'node_modules'),
    git(repo.root, ['ls-tree', '--full-tree', '-r', '-d', '--name-only', '-z', textOf(join(record, 'sha'))]),
  ]);
  if (!exact) return;
  const tracked = new Set(nulSeparated(listing));
  const touched = new Set(['.']);
  for (const path of paths) for (let at = path || '.'; !touched.has(at); at = dirname(at)) touched.add(at);

  const files = join(record, 'files');
  const moveFrom = (folder: string): void => {
    for (const entry of readdirSync(join(checkout, folder), { withFileTypes: true })) {
      const name = join(folder, entry.name);
      if (!entry.isDirectory() || !tracked.has(name)) continue;
      if (touched.has(name)) moveFrom(name);
      else {
        mkdirSync(join(files, folder), { recursive: true });
        renameSync(join(checkout, name), join(files, name));
      }
    }
  };
  moveFrom('.');
  if (!existsSync(files)) return;
  // What lies within a folder that was renamed keeps its times.
  const env = { GIT_DIR: repo.commonDir, GIT_WORK_TREE: files, GIT_INDEX_FILE: join(record, 'index') };
  const strangers = await git(files, ['-c', 'core.fsmonitor=', 'ls-files', '--others', '--directory'], {
    env,
  });
  const spares = dirname(record);
  if (!strangers && readyIn(spares).length < MOST_SPARES)
    renameSync(record, join(spares, READY + randomUUID()));
}

const readyIn = (spares: string): string[] =>
  pathsIn(spares).filter((path) => basename(path).startsWith(READY));

/** What bears on how git writes a file, besides the commit. Unlocking git-crypt or installing LFS changes it. */
const settingsOf = async (checkout: string): Promise<string> =>
  pin((await askGit(checkout, ['config', '--get-regexp', '^(core|filter|lfs)\\.'])) ?? '');
