import { existsSync, rmSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import type { Env } from '../core/words.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import type { Repository } from '../git/repository.ts';
import { userFolders } from '../sandbox/home.ts';
import { storeFile } from './files.ts';

/** `entry` is its file in the list. Each repository has its own, so no two writers meet. */
export type Listed = Repository & { entry: string };

/** The user's repositories that have a run, or that had a fleet and are gone, in order of path. `known` entries are not read. */
export const listedFleets = (known?: { has(entry: string): boolean }): Listed[] =>
  entries()
    .filter((entry) => !known?.has(entry))
    .flatMap(readEntry)
    .filter((listed) => hasRun(listed) || isGone(listed))
    .sort((a, b) => (a.root < b.root ? -1 : 1));

/** For a fleet whose state folder exists. A home that cannot be written is no reason to keep it from running. */
export function enlist({ main, commonDir, name }: { main: string; commonDir: string; name: string }): void {
  const entry = join(listFolder(), `${name}.json`);
  const text = `${JSON.stringify({ root: main, commonDir })}\n`;
  try {
    if (textOf(entry) !== text) storeFile(entry, text);
  } catch {}
}

export function forget(listed: Listed): void {
  try {
    rmSync(listed.entry, { force: true });
  } catch {}
  // A fleet that began there just now may have found the entry still in place.
  if (!isGone(listed)) enlist({ ...listed, main: listed.root, name: basename(listed.entry, '.json') });
}

export const isGone = ({ commonDir }: Repository): boolean => !existsSync(join(commonDir, 'panefleet'));

export const hasRun = ({ commonDir }: Repository): boolean =>
  existsSync(join(commonDir, 'panefleet', '.current'));

/** For each path, as many of its last folders as tell it from the others. */
export function namesOf(roots: string[]): string[] {
  const end = (root: string, folders: number): string => root.split(sep).slice(-folders).join(sep);
  return roots.map((root) => {
    let folders = 1;
    while (roots.some((other) => other !== root && end(other, folders) === end(root, folders))) folders++;
    return end(root, folders);
  });
}

const listFolder = (): string => join(userFolders(process.env as Env).state, 'panefleet', 'fleets');

const entries = (): string[] => pathsIn(listFolder()).filter((file) => file.endsWith('.json'));

function readEntry(entry: string): Listed[] {
  try {
    const { root, commonDir } = JSON.parse(textOf(entry));
    return typeof root === 'string' && typeof commonDir === 'string' ? [{ root, commonDir, entry }] : [];
  } catch {
    return [];
  }
}
