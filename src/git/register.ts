import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { failed, messageOf } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { replaceFile } from '../files/replace.ts';
import type { Checkout } from './checkout.ts';
import { gitDirPointer, linkedGitDir, readLine } from './layout.ts';
import { keepAsPrivate } from './privacy.ts';
import type { Repository } from './repository.ts';
import { despitePruning, git } from './run.ts';

/** A branch that exists, or a commit. `force` overlooks a worktree on that branch whose folder is gone. */
export type Head = { branch: string; force?: boolean } | { sha: string };

/** Stored in repositories, and what tells our lock from a person's: it must never change. */
const REASON = 'kept by panefleet; `panefleet clean` removes it once its work is safe';

/** Makes a vacant path a linked worktree, as yet without its files, and locked against `git worktree prune`. */
export async function register(repo: Repository, path: string, head: Head): Promise<Checkout> {
  try {
    mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw failed(
      `No worktree can be made at ${path} (${messageOf(error)}). Make that place writable, or name another as "worktrees" in panefleet.json.`,
    );
  }
  const target =
    'sha' in head
      ? ['--detach', '--', path, head.sha]
      : [...(head.force ? ['--force'] : []), '--', path, head.branch];
  // Concurrent calls would trip over each other's half-written records.
  await serially(repo.commonDir, () =>
    despitePruning(() =>
      git(repo.root, ['worktree', 'add', '--quiet', '--no-checkout', '--lock', ...target]),
    ),
  );
  const gitDir = linkedGitDir(repo, path);
  if (!gitDir) throw failed(`${path} vanished while it was being made. Try again.`);
  keepAsPrivate(repo, path);
  lendKeys(repo, gitDir);
  // `worktree add` takes --reason only from git 2.33 on.
  lock(gitDir);
  return { path, gitDir };
}

/** git-crypt looks for its keys in each worktree's own git folder. With a link, locking the user's locks this one too. */
function lendKeys({ root, commonDir }: Repository, gitDir: string): void {
  const keys = [gitDirPointer(root) ?? commonDir, commonDir]
    .map((dir) => join(dir, 'git-crypt'))
    .find(existsSync);
  if (keys) symlinkSync(relative(gitDir, keys), join(gitDir, 'git-crypt'));
}

export const lock = (gitDir: string): void => replaceFile(join(gitDir, 'locked'), `${REASON}\n`);

export const isLockedByPerson = (gitDir: string): boolean =>
  (readLine(join(gitDir, 'locked')) ?? REASON) !== REASON;
