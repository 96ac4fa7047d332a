import { constants, existsSync, lstatSync, type Stats, statSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, readlink, symlink } from 'node:fs/promises';
import { dirname, isAbsolute, join, normalize } from 'node:path';
import { badInput, refused } from '../core/problem.ts';
import { replaceFile, replaceFileBy } from '../files/replace.ts';
import type { Checkout } from './checkout.ts';
import { matcher } from './globs.ts';
import { readLine, realPath } from './layout.ts';
import { narrow, reachOf } from './privacy.ts';
import type { Repository } from './repository.ts';
import { git, nulSeparated } from './run.ts';

/** The size and time of each copy as it was made, which tell an edited copy from an edited original. */
type Stamps = Map<string, string>;
const STAMPS = 'panefleet-copies.json';

const INSTALLED = ['node_modules', '.venv', 'venv', 'bower_components', '.next', '.nuxt', '.turbo'];

/** A name such as `[id].env` is itself, where there is such a file. */
export const globsAmong = (root: string, copy: string[]): string[] =>
  copy.filter((entry) => /[*?[{]|^!/.test(entry) && !existsSync(join(root, entry)));

/** `copy` with its globs replaced by the untracked files that they match now, which may be none. */
export async function expandCopies(root: string, copy: string[]): Promise<string[]> {
  const globs = globsAmong(root, copy);
  const plain = copy.filter((entry) => !globs.includes(entry));
  // Git narrows the walk, but knows no braces.
  const rough = globs.flatMap((glob) =>
    glob.startsWith('!') ? [] : glob.replace(/^\.\/|\/$/g, '').replace(/[^/]*\{.*/, '**'),
  );
  if (rough.length === 0) return plain;
  const skipped = INSTALLED.filter((name) => !globs.some((glob) => glob.split('/').includes(name)));
  const listing = await git(root, [
    ...['ls-files', '--others', '-z', ...skipped.map((name) => `--exclude=${name}/`), '--'],
    ...rough.flatMap((glob) => [`:(glob)${glob}`, `:(glob)${glob}/**`]),
  ]);
  const matches = matcher(globs);
  // A nested repository or worktree is listed as a folder.
  return [...plain, ...nulSeparated(listing).filter((name) => !name.endsWith('/') && matches(name))];
}

export function checkCopySources(repo: Repository, copy: string[]): void {
  for (const entry of copy) {
    if (isAbsolute(entry) || /^(\.\.?|\.git)(\/|$)/.test(normalize(entry))) {
      throw badInput(
        `"copy" names ${entry}, which is not a file or folder in the checkout. Give its path from the root.`,
      );
    }
    if (!existsSync(join(repo.root, entry))) {
      throw badInput(
        `"copy" names ${entry}, which is not in ${repo.root}. Create it, or take it out of panefleet.json.`,
      );
    }
  }
}

/** Copies files and folders from the user's checkout. What is already there is never overwritten. */
export async function copyInto(
  repo: Repository,
  { path, gitDir }: Checkout,
  copy: string[],
  signal?: AbortSignal,
): Promise<void> {
  if (copy.length === 0) return;
  const stamps = readStamps(gitDir);

  async function copyEntry(name: string, source: Stats): Promise<void> {
    signal?.throwIfAborted();
    const [from, to] = [join(repo.root, name), join(path, name)];
    const present = lstatSync(to, { throwIfNoEntry: false });
    if (source.isDirectory() && (!present || present.isDirectory())) {
      await mkdir(to, { recursive: true, mode: (source.mode & reachOf(repo.root, name)) | 0o700 });
      for (const child of await readdir(from))
        await copyEntry(join(name, child), lstatSync(join(from, child)));
    } else if (!present && (source.isFile() || source.isSymbolicLink())) {
      if (source.isFile()) await copyWhole(from, to, reachOf(repo.root, name));
      else await symlink(await readlink(from), to);
      stamps.set(name, stampOf(to));
    }
  }

  for (const entry of copy) {
    const name = normalize(entry).replace(/\/$/, '');
    const folder = realPath(dirname(join(path, name)));
    if (!`${folder}/`.startsWith(`${realPath(path)}/`)) {
      throw refused(
        `"copy" names ${entry}, but a link would put it in ${folder}. Take it out of panefleet.json.`,
      );
    }
    await mkdir(folder, { recursive: true });
    // A link that is named itself is followed, since a relative one would point nowhere from here.
    await copyEntry(name, statSync(join(repo.root, name)));
  }
  replaceFile(join(gitDir, STAMPS), JSON.stringify([...stamps]));
}

/** Copies that were edited, and files added to copied folders. Git ignores them, but they are work. */
export async function editedCopies(repo: Repository, checkout: Checkout, copy: string[]): Promise<string[]> {
  const stamps = readStamps(checkout.gitDir);
  const args = ['--literal-pathspecs', 'ls-files', '--others', '-z', '--', ...copy];
  const untracked = copy.length > 0 ? nulSeparated(await git(checkout.path, args)) : [];
  // What was copied under an earlier config counts too, unless it has been committed since.
  const formerly = [...stamps.keys()].filter((name) => !copy.some((entry) => covers(entry, name)));
  const edited: string[] = [];
  for (const name of [...untracked, ...formerly]) {
    const file = join(checkout.path, name);
    // Git lists a copied repository as one folder, whose own files have their stamps.
    const files = name.endsWith('/') ? await filesUnder(checkout.path, name) : existsSync(file) ? [name] : [];
    for (const each of files) {
      const mine = join(checkout.path, each);
      if (stamps.get(each) !== stampOf(mine) && !(await sameBytes(mine, join(repo.root, each))))
        edited.push(each);
    }
  }
  return edited;
}

export const copiedFiles = ({ gitDir }: Checkout): Set<string> => new Set(readStamps(gitDir).keys());

const covers = (entry: string, name: string): boolean => `${name}/`.startsWith(join(entry, '/'));

async function filesUnder(root: string, folder: string): Promise<string[]> {
  const names = await readdir(join(root, folder), { recursive: true });
  return names.map((name) => join(folder, name)).filter((name) => !lstatSync(join(root, name)).isDirectory());
}

/** A copy that was cut short must not pass for a worker's edit. */
function copyWhole(from: string, to: string, mask: number): Promise<void> {
  const write = (draft: string) =>
    copyFile(from, draft, constants.COPYFILE_FICLONE).then(() => narrow(draft, mask));
  return replaceFileBy(to, write, { alone: true });
}

const readStamps = (gitDir: string): Stamps => new Map(JSON.parse(readLine(join(gitDir, STAMPS)) || '[]'));

function stampOf(file: string): string {
  const { size, ctimeMs } = lstatSync(file);
  return `${size} ${ctimeMs}`;
}

const sameBytes = (one: string, other: string): Promise<boolean> =>
  Promise.all([readFile(one), readFile(other)]).then(
    ([a, b]) => a.equals(b),
    () => false,
  );
