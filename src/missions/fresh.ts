import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { isDependency } from '../git/dependencies.ts';
import { committedText } from '../git/history.ts';
import { beyondCommit } from '../git/ignored.ts';
import { findRepository } from '../git/repository.ts';
import { openThrowaway, removeThrowaway } from '../git/throwaway.ts';
import { ASIDE } from './folder.ts';

/** `lent` belongs to the machine rather than to the work. A pass may owe nothing to what is `suspect`. */
export type Uncommitted = { lent: string[]; suspect: string[] };

const SETTINGS = /(^|\/)\.env(\.(?![cm]?[jt]s$)[^/]+)?$/;
const copySchema = z.object({ copy: z.array(z.string()) });

export async function uncommitted(checkout: string): Promise<Uncommitted> {
  const [{ extra, unwatched }, config] = await Promise.all([
    beyondCommit(checkout),
    // As committed, so that an addition to the list shows among the report's changed files.
    committedText(checkout, 'HEAD', 'panefleet.json'),
  ]);
  const copy = (copySchema.safeParse(parse(config ?? '{}')).data?.copy ?? [])
    .map((entry) => join(entry, '.'))
    .filter((entry) => !entry.startsWith('..') && existsSync(join(checkout, entry)));
  const lent = [...extra.filter((path) => isDependency(checkout, path) || SETTINGS.test(path)), ...copy];
  const isIn = (folders: string[], path: string) => folders.some((each) => `${path}/`.startsWith(`${each}/`));
  return { lent, suspect: [...extra.filter((path) => !isIn([...lent, ...ASIDE], path)), ...unwatched] };
}

/** Runs `work` in a fresh checkout of the commit, with links to what is lent. `marker` names its folder. */
export async function inFreshCheckout<Result>(
  checkout: string,
  { sha, lent, marker, signal }: { sha: string; lent: string[]; marker: string; signal?: AbortSignal },
  work: (cwd: string) => Promise<Result>,
): Promise<Result> {
  const path = placeOf(marker);
  mkdirSync(dirname(path), { mode: 0o700 });
  try {
    await openThrowaway(await findRepository(checkout), { path, sha, signal });
    for (const name of lent) lend(join(checkout, name), join(path, name));
    return await work(path);
  } finally {
    await removeFreshCheckout(checkout, marker);
  }
}

export async function removeFreshCheckout(checkout: string, marker: string): Promise<void> {
  const path = placeOf(marker);
  if (!existsSync(dirname(path))) return;
  if (!(await removeThrowaway(await findRepository(checkout), path)))
    rmSync(dirname(path), { recursive: true });
}

const placeOf = (marker: string): string => join(tmpdir(), `panefleet-${basename(marker)}`, 'checkout');

/** In node_modules a workspace is a relative link, which has to lead to the fresh checkout's own files. */
function lend(from: string, to: string, inModules = false): void {
  const found = lstatSync(from, { throwIfNoEntry: false });
  if (!found) return;
  const holdsPackages =
    basename(from) === 'node_modules' || (inModules && /^(@|\.bin$)/.test(basename(from)));
  const present = lstatSync(to, { throwIfNoEntry: false });
  if (found.isDirectory() && (present ? present.isDirectory() : holdsPackages)) {
    for (const name of readdirSync(from)) lend(join(from, name), join(to, name), holdsPackages);
  } else if (!present) {
    mkdirSync(dirname(to), { recursive: true });
    symlinkSync(inModules && found.isSymbolicLink() ? readlinkSync(from) : from, to);
  }
}
