import { randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { bytesIn, copyFolder, filesHolding } from '../../files/folders.ts';
import { pathsIn, textOf } from '../../files/if-there.ts';
import { replaceFile } from '../../files/replace.ts';
import { find, markMoment, touchedSince } from '../../files/touched.ts';
import { realPath } from '../../git/layout.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { cacheOf, inDraft } from '../cache.ts';
import { Unshareable } from './recipe.ts';

// Where outputs are kept, each set in a folder named by its recipe's key. No sandbox may write there.

/** `madeIn` is the checkout's name, and `naming` are the files and links that hold it. The label's time is that of its last use. */
type Label = { outputs: string[]; bytes: number; log: string; madeIn: string; naming: string[] };

const LABEL = 'label.json';
const GB = 1024 ** 3;
/** Older than any source, so that no tool that goes by times takes an output for up to date with a file of the checkout. */
const LONG_AGO = '200101010000';

const folderOf = (paths: FleetPaths, key: string): string => join(cacheOf(paths).outputs, key);

export const isShelved = (paths: FleetPaths, key: string): boolean => existsSync(folderOf(paths, key));

/** Keeps the outputs of a checkout that is about to go, and drops the least lately used to stay within `mostGb`. */
export function shelve(
  paths: FleetPaths,
  { key, cwd, outputs, log }: { key: string; cwd: string; outputs: string[]; log: string },
  mostGb: number | null,
): Promise<void> {
  return inDraft(paths, async (draft) => {
    const [moved, files] = [join(draft, 'moved'), join(draft, 'entry/files')];
    for (const folder of [moved, dirname(files)]) mkdirSync(folder);
    for (const output of outputs) move(join(cwd, output), join(moved, output));
    const [bytes, most] = [await bytesIn(moved), (mostGb ?? Infinity) * GB];
    if (bytes > most) throw new Unshareable(`its outputs take more than the ${mostGb} GB of "cacheGb"`);
    // The files of pnpm and bun are hard links into a store that every attempt may write to.
    await copyFolder(moved, files);

    const madeIn = nameOf(paths, cwd);
    const links = await find([files, '-type', 'l', '-print0']);
    const naming = [
      ...(await filesHolding(madeIn, files)),
      ...links.filter((link) => readlinkSync(link).includes(madeIn)),
    ].map((file) => relative(files, file));
    await find([files, '-exec', 'touch', '-h', '-t', LONG_AGO, '{}', '+']);
    const label: Label = { outputs, bytes, log, madeIn, naming };
    writeFileSync(join(dirname(files), LABEL), JSON.stringify(label));
    await markMoment(dirname(files));
    makeRoom(paths, most - bytes, draft);
    move(dirname(files), folderOf(paths, key));
  });
}

/**
 * Gives a checkout its own copy of the outputs, and returns the log of their making. Returns `null`, and drops
 * them, if they are no longer as they were made; and `null` too if the checkout has something in their place.
 */
export function handOut(paths: FleetPaths, key: string, cwd: string): Promise<string | null> {
  const folder = folderOf(paths, key);
  return inDraft(paths, async (draft) => {
    const [label, files] = [labelOf(folder), join(draft, 'files')];
    if (label && !label.outputs.every((output) => isFree(cwd, output))) return null;
    const isSame = () => labelOf(folder)?.madeIn === label?.madeIn;
    const isIntact = await copyFolder(join(folder, 'files'), files)
      .then(() => touchedSince(folder, join(folder, 'files')))
      .then(({ paths: touched }) => touched.length === 0 && isSame())
      .catch(() => false);
    if (!label || !isIntact) {
      if (existsSync(folder) && isSame()) renameSync(folder, join(draft, 'spoilt'));
      return null;
    }
    for (const name of label.naming) rename(join(files, name), label.madeIn, nameOf(paths, cwd));
    for (const output of label.outputs) move(join(files, output), join(cwd, output));
    utimesSync(join(folder, LABEL), new Date(), new Date());
    return label.log;
  });
}

/** A commit may have a link where a folder above the output should be. */
const isFree = (cwd: string, output: string): boolean =>
  isWithin(realPath(dirname(join(cwd, output))), realPath(cwd)) &&
  !lstatSync(join(cwd, output), { throwIfNoEntry: false });

/** The part of its path that tells a checkout from the others. It is so plain that no file has to quote it. */
const nameOf = (paths: FleetPaths, checkout: string): string => relative(paths.checkouts(''), checkout);

/** The scripts of a virtualenv and of pnpm name the checkout that they were made in. */
function rename(file: string, from: string, to: string): void {
  const found = lstatSync(file);
  if (found.isSymbolicLink()) {
    const target = readlinkSync(file).replaceAll(from, to);
    rmSync(file);
    symlinkSync(target, file);
    return;
  }
  replaceFile(file, Buffer.from(readFileSync(file, 'latin1').replaceAll(from, to), 'latin1'));
  utimesSync(file, found.atime, found.mtime);
}

function makeRoom(paths: FleetPaths, mostBytes: number, trash: string): void {
  const usedAt = (folder: string) => statSync(join(folder, LABEL), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  let bytes = 0;
  for (const folder of pathsIn(cacheOf(paths).outputs).sort((a, b) => usedAt(b) - usedAt(a))) {
    bytes += labelOf(folder)?.bytes ?? Infinity;
    if (bytes > mostBytes) renameSync(folder, join(trash, randomUUID()));
  }
}

function labelOf(folder: string): Label | undefined {
  try {
    return JSON.parse(textOf(join(folder, LABEL)));
  } catch {
    return undefined;
  }
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}
