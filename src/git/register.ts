import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { failed, messageOf } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { HEADS } from './branches.ts';
import type { Checkout } from './checkout.ts';
import { keyOf, link, linkedGitDir, realPath, usesReftable } from './layout.ts';
import type { Repository } from './repository.ts';
import { git } from './run.ts';

/** A branch that exists and is checked out nowhere, or the full SHA of a commit. */
export type Head = { branch: string } | { sha: string };

/** Makes a vacant path a linked worktree, as yet without its files. */
export async function register(repo: Repository, path: string, head: Head): Promise<Checkout> {
  const name = `${basename(path).replace(/[^\w-]/g, '-')}-${keyOf(path)}`;
  const gitDir = join(repo.commonDir, 'worktrees', name);
  // Only git can start a reftable, or hand down a sparse checkout and per-worktree settings.
  const special = ['config.worktree', 'info/sparse-checkout'].some((file) =>
    existsSync(join(repo.commonDir, file)),
  );
  if (special || usesReftable(repo) || existsSync(gitDir)) return addThroughGit(repo, path, head);

  // `worktree add` reads every other worktree's records, several times. These are the three files of
  // gitrepository-layout(5) that it would write; here they appear at once, at a cost that does not grow.
  const draft = join(repo.commonDir, `panefleet-added-${keyOf(path)}`);
  try {
    for (const dir of [path, draft, dirname(gitDir)]) mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw failed(`No worktree can be made at ${path} (${messageOf(error)}). Make that place writable.`);
  }
  writeFileSync(join(draft, 'HEAD'), 'sha' in head ? `${head.sha}\n` : `ref: ${HEADS}${head.branch}\n`);
  writeFileSync(join(draft, 'commondir'), '../..\n');
  writeFileSync(join(draft, 'gitdir'), `${join(realPath(path), '.git')}\n`);
  renameSync(draft, gitDir);
  link(gitDir, path);
  return { path, gitDir };
}

async function addThroughGit(repo: Repository, path: string, head: Head): Promise<Checkout> {
  const target = 'sha' in head ? ['--detach', '--', path, head.sha] : ['--', path, head.branch];
  // Concurrent calls would trip over each other's half-written records.
  await serially(repo.commonDir, () =>
    git(repo.root, ['worktree', 'add', '--quiet', '--no-checkout', ...target]),
  );
  const gitDir = linkedGitDir(repo, path);
  if (!gitDir) throw failed(`${path} vanished while it was being made. Try again.`);
  return { path, gitDir };
}
