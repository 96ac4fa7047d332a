import { existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';

type Repository = { commonDir: string };

/**
 * The git folder of the linked worktree at `path`, or `null` if that is no linked worktree of this
 * repository. Links broken by a move or a copy are mended: `git worktree repair` would rewrite the user's too.
 */
export function linkedGitDir(repo: Repository, path: string): string | null {
  const pointer = gitDirPointer(path);
  if (!pointer) return null;
  const gitDir = join(repo.commonDir, 'worktrees', basename(pointer));
  const recorded = recordedCheckout(gitDir);
  if (!recorded) return null;

  const pointsHere = realPath(pointer) === gitDir;
  const pointsBack = recorded === realPath(path);
  if (pointsHere && pointsBack) return gitDir;
  const isOurs = pointsBack || (basename(recorded) === basename(path) && !belongsTo(gitDir, recorded));
  if (!isOurs || (!pointsHere && recordedCheckout(pointer) === realPath(path))) return null;
  link(gitDir, path);
  return gitDir;
}

/** In a copy of a repository the records still name the original's checkouts, which are not the copy's. */
export function belongsTo(gitDir: string, checkout: string): boolean {
  const pointer = gitDirPointer(checkout);
  return existsSync(checkout) && (!pointer || !existsSync(pointer) || realPath(pointer) === gitDir);
}

/** The git folder that is left of a worktree whose own folder has gone from `path`. */
export function leftoverGitDir(repo: Repository, path: string): string | null {
  const real = realPath(path);
  return linkedGitDirs(repo).find((gitDir) => recordedCheckout(gitDir) === real) ?? null;
}

export function link(gitDir: string, path: string): void {
  writeFileSync(join(gitDir, 'gitdir'), `${join(realPath(path), '.git')}\n`);
  writeFileSync(join(path, '.git'), `gitdir: ${gitDir}\n`);
}

export function linkedGitDirs(repo: Repository): string[] {
  const parent = join(repo.commonDir, 'worktrees');
  return entriesOf(parent).map((name) => join(parent, name));
}

/** Where a linked worktree's git folder says that its checkout is. */
export function recordedCheckout(gitDir: string): string | null {
  const line = readLine(join(gitDir, 'gitdir'));
  return line ? dirname(resolve(gitDir, line)) : null;
}

/** What the `.git` file of a linked worktree or a submodule points at. */
export function gitDirPointer(checkout: string): string | null {
  const line = readLine(join(checkout, '.git'));
  if (!line?.startsWith('gitdir: ')) return null;
  const pointer = line.slice('gitdir: '.length);
  return isAbsolute(pointer) ? resolve(pointer) : resolve(realPath(checkout), pointer);
}

/** Absent, empty, or holding only the `.git` file that `worktree add` writes first. */
export function isVacant(path: string): boolean {
  return isFolder(path)
    ? entriesOf(path).every((name) => name === '.git' && !isFolder(join(path, name)))
    : !existsSync(path);
}

export const usesReftable = (repo: Repository): boolean => existsSync(join(repo.commonDir, 'reftable'));

export function readLine(file: string): string | null {
  try {
    return existsSync(file) ? readFileSync(file, 'utf8').replace(/\r?\n$/, '') : null;
  } catch (error) {
    // A folder, or a file that a worker's git has just removed.
    if (['EISDIR', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}

export const entriesOf = (dir: string): string[] => (isFolder(dir) ? readdirSync(dir) : []);

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** With links resolved as far as the path exists, which is how git records it. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
