import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pin } from '../core/pin.ts';
import { removeFolders } from '../files/folders.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { replaceFileBy } from '../files/replace.ts';
import { markMoment } from '../files/touched.ts';
import { type Checkout, fill, markAsSpare } from './checkout.ts';
import type { Repository } from './repository.ts';
import { askGit, git } from './run.ts';
import { gatherUntouched } from './untouched.ts';

// A spare is what nothing touched of a large checkout: whole folders as git wrote them, with the index of that
// moment. The next checkout begins from it. Its top folder and its git folder are new all the same.

/** Where the spares of one kind of checkout wait. `onLeft` hears of a folder that could not be deleted. */
export type Spares = { folder: string; onLeft?(path: string): void };

/** The index of about a thousand files. Fewer are written anew as quickly. */
const LEAST_INDEX_BYTES = 80_000;
const MOST_SPARES = 4;
const READY = 'ready-';

/** Looking through a checkout would slow the merge that is just ending, so it waits this long unless a spare is wanted. */
const GATHER_AFTER_MS = 500;

/** Each starts its gathering if that has not begun, and resolves when it is over. */
const gatherings = new Set<() => Promise<void>>();

/** Holds the index, the commit and the settings that a checkout was written by, and the moment when. */
const recordOf = ({ folder }: Spares, checkout: string): string =>
  join(folder, `of-${pin(checkout).slice(0, 16)}`);

/** Writes the files of a checkout that has neither files nor an index, and is at `sha`. */
export async function fillFromSpare(
  repo: Repository,
  checkout: Checkout,
  {
    sha,
    spares,
    signal,
    env,
  }: { sha: string; spares?: Spares; signal?: AbortSignal; env?: NodeJS.ProcessEnv },
): Promise<void> {
  if (!spares) return fill(checkout, signal, env);
  const record = recordOf(spares, checkout.path);
  let settings: Promise<string> | undefined;
  const settingsNow = () => (settings ??= settingsOf(repo, checkout.path, { ...process.env, ...env }));
  await removeFolders([record].filter(existsSync));
  if (readyIn(spares).length === 0) await Promise.all([...gatherings].map((gather) => gather()));
  const [ready] = readyIn(spares);
  if (ready) {
    renameSync(ready, record);
    const [isAlike, now] = await Promise.all([hasSameAttributes(record, checkout, sha), settingsNow()]);
    if (isAlike && now === textOf(join(record, 'settings'))) await moveIn(record, checkout);
    else await removeFolders([record]);
  }
  await fill(checkout, signal, env);
  if (statSync(join(checkout.gitDir, 'index')).size < LEAST_INDEX_BYTES)
    return removeFolders([record].filter(existsSync));
  // `clean` may take the record meanwhile, which only costs the next checkout its spare.
  await note(record, checkout, sha, settingsNow()).catch(() => removeFolders([record]));
}

/**
 * Takes the folder of a large checkout that is to go, and leaves its path vacant. What is untouched becomes a spare
 * and the rest is deleted, which nobody waits for. Any other checkout is left as it is.
 */
export function giveUp(repo: Repository, checkout: string, spares: Spares | undefined): void {
  if (!spares || !existsSync(recordOf(spares, checkout))) return;
  const going = join(spares.folder, `going-${randomUUID()}`);
  const [record, files] = [join(going, 'record'), join(going, 'checkout')];
  mkdirSync(going);
  renameSync(recordOf(spares, checkout), record);
  if (existsSync(checkout)) renameSync(checkout, files);

  const keep = async (): Promise<void> => {
    if (readyIn(spares).length < MOST_SPARES && (await gatherUntouched(repo, record, files)))
      renameSync(record, join(spares.folder, READY + randomUUID()));
  };
  const clearAway = (): void => {
    gatherings.delete(gather);
    removeFolders([going]).catch(() => spares.onLeft?.(going));
  };
  let gathered: Promise<void> | undefined;
  // Whatever is in doubt is not kept.
  const gather = () => (gathered ??= keep().then(clearAway, clearAway));
  gatherings.add(gather);
  setTimeout(gather, GATHER_AFTER_MS);
}

/** What a crash left: all but the spares that are ready, and the records of these checkouts. */
export function litterIn(spares: Spares, checkouts: string[]): string[] {
  const wanted = new Set([...readyIn(spares), ...checkouts.map((each) => recordOf(spares, each))]);
  return pathsIn(spares.folder).filter((path) => !wanted.has(path));
}

const readyIn = ({ folder }: Spares): string[] =>
  pathsIn(folder).filter((path) => basename(path).startsWith(READY));

async function moveIn(spare: string, checkout: Checkout): Promise<void> {
  markAsSpare(checkout);
  await replaceFileBy(join(checkout.gitDir, 'index'), async (draft) =>
    copyFileSync(join(spare, 'index'), draft),
  );
  for (const from of pathsIn(join(spare, 'files'))) renameSync(from, join(checkout.path, basename(from)));
}

async function note(
  record: string,
  { gitDir }: Checkout,
  sha: string,
  settings: Promise<string>,
): Promise<void> {
  mkdirSync(record, { recursive: true, mode: 0o700 });
  // Whatever runs in the checkout may write to its own.
  copyFileSync(join(gitDir, 'index'), join(record, 'index'));
  writeFileSync(join(record, 'sha'), sha);
  const [text] = await Promise.all([settings, markMoment(record)]);
  writeFileSync(join(record, 'settings'), text);
}

const hasSameAttributes = (spare: string, { path }: Checkout, sha: string): Promise<boolean> =>
  git(path, [
    ...['diff-tree', '-r', '--name-only', textOf(join(spare, 'sha')), sha],
    ...['--', ':(glob)**/.gitattributes', '.lfsconfig'],
  ]).then(
    (differing) => differing === '',
    () => false,
  );

/** What bears on how git writes a file, besides the commit. Unlocking git-crypt or installing LFS changes it. */
async function settingsOf(
  { commonDir }: Repository,
  checkout: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const config = (await askGit(checkout, ['config', '--get-regexp', '^(core|filter|lfs)\\.'], { env })) ?? '';
  const home = env.HOME ?? homedir();
  const named = [...config.matchAll(/^core\.attributesfile (.+)$/gm)].map(([, file = '']) =>
    resolve(
      checkout,
      file.replace(/^~(?=\/)/, () => home),
    ),
  );
  const usual = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git/attributes');
  return pin(
    JSON.stringify([
      config,
      env.GIT_LFS_SKIP_SMUDGE,
      [...named, usual, join(commonDir, 'info/attributes')].map(textOf),
    ]),
  );
}
