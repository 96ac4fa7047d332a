import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Problem, refused } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { shortSha } from '../core/text.ts';
import { createBranch, ensureBranch, requireNotCheckedOut } from './branches.ts';
import { type Checkout, fill, hasIndex, isUnfilled } from './checkout.ts';
import { checkCopySources, copyInto } from './copies.ts';
import { dirtyPaths } from './dirt.ts';
import { discard } from './discard.ts';
import {
  belongsTo,
  gitDirPointer,
  isVacant,
  leftoverGitDir,
  link,
  linkedGitDir,
  linkedGitDirs,
  readLine,
  recordedCheckout,
} from './layout.ts';
import { dropBranchLock, dropStaleLocks } from './locks.ts';
import { isLockedByPerson, lock, register } from './register.ts';
import type { Repository } from './repository.ts';
import { restoreBranch } from './restore.ts';
import { fillFromSpare, type Spares } from './spares.ts';
import { makeWhole } from './sparse.ts';
import { ensureSubmodules } from './submodules.ts';

export type WorktreeRequest = {
  path: string;
  branch: string;
  /** Where the branch is made if it is missing: the unit's start, or later its last known head. */
  sha: string;
  /** The unit has never had this worktree, so any work found on the branch or in the folder is not its own. */
  first: boolean;
  copy?: string[];
  signal?: AbortSignal;
  spares?: Spares;
  /** The git variables of whoever asked. */
  env?: NodeJS.ProcessEnv;
};

export type Worktree = Checkout & {
  /** True from when the files are written until `markSetUp`, so that a failed setup is run again. */
  isNew: boolean;
  /** Submodules that nobody could supply, in words for a person. */
  warnings: string[];
};

const SET_UP = 'panefleet-set-up';
const BRANCH = 'panefleet-branch';

/** Makes a unit's worktree, or finds it and mends it, keeping its work. No worker may be live in it. */
export function ensureWorktree(repo: Repository, request: WorktreeRequest): Promise<Worktree> {
  const { path, branch, copy = [], signal, env } = request;
  return serially(path, async () => {
    checkCopySources(repo, copy);
    const cut = await cutNew(repo, request);
    const checkout = cut ?? (await recover(repo, request));
    writeFileSync(join(checkout.gitDir, BRANCH), branch);
    if (!hasIndex(checkout.gitDir)) await makeWhole(checkout);
    if (isUnfilled(checkout)) {
      rmSync(join(checkout.gitDir, SET_UP), { force: true });
      await (cut ? fillFromSpare(repo, checkout, request) : fill(checkout, signal, env));
    }
    dropStaleLocks(checkout.gitDir);
    // One that has its files already may have been left sparse.
    await makeWhole(checkout, signal);
    const warnings = await ensureSubmodules(repo, checkout, { signal, env });
    await copyInto(repo, checkout, copy, signal);
    return { ...checkout, isNew: readLine(join(checkout.gitDir, SET_UP)) !== '', warnings };
  });
}

/** With `again` the worktree stays new, for a setup whose services end with each attempt. */
export function markSetUp(path: string, { again = false } = {}): void {
  const gitDir = gitDirPointer(path);
  if (gitDir) writeFileSync(join(gitDir, SET_UP), again ? 'again' : '');
}

/** The branch that a unit's worktree was made for. */
export const branchOfWorktree = (gitDir: string): string | null => readLine(join(gitDir, BRANCH));

export const wasSetUp = (path: string): boolean => existsSync(join(gitDirPointer(path) ?? path, SET_UP));

/** The usual first start, which asks git nothing. Whatever is in its way, `recover` either mends or explains. */
async function cutNew(repo: Repository, request: WorktreeRequest): Promise<Checkout | null> {
  const { path, branch, sha, first } = request;
  if (!first || existsSync(path) || !(await createBranch(repo.root, branch, sha))) return null;
  return register(repo, path, { branch }).catch(() => null);
}

async function recover(repo: Repository, request: WorktreeRequest): Promise<Checkout> {
  const { path, branch, sha, first, copy } = request;
  const found = linkedGitDir(repo, path);
  if (!found && !isVacant(path)) throw occupied(path, 'is not a worktree of this repository');
  const gitDir = found ?? leftoverGitDir(repo, path) ?? strayGitDir(repo, branch);
  await dropBranchLock(repo, branch, gitDir);
  const head = await (gitDir && !first
    ? restoreBranch(repo, gitDir, branch, sha)
    : ensureBranch(repo.root, branch, sha));
  if (first && head !== sha) {
    throw refused(
      `The branch ${branch} already exists, at ${shortSha(head)}, from earlier work. Rename that branch, or give the unit another id.`,
    );
  }

  if (gitDir && first && !found && hasIndex(gitDir)) {
    throw refused(`${gitDir} is left from an earlier worktree and may hold work. Give the unit another id.`);
  }
  if (gitDir && first && readLine(join(gitDir, BRANCH)) !== branch && hasIndex(gitDir)) {
    throw occupied(path, 'was made for something else');
  }
  if (gitDir && !hasIndex(gitDir) && !existsSync(join(gitDir, BRANCH)) && isVacant(path)) {
    // Its making was cut short, so its records may be incomplete.
    await discard(repo, { path, gitDir });
  } else if (gitDir) {
    if (!isLockedByPerson(gitDir)) lock(gitDir);
    if (!found) bringBack({ path, gitDir });
    if (first && !isUnfilled({ path, gitDir }) && existsSync(join(gitDir, SET_UP))) {
      if ((await dirtyPaths(path, [], copy)).length > 0) throw occupied(path, 'holds uncommitted work');
    }
    return { path, gitDir };
  }

  await requireNotCheckedOut(repo, branch);
  if (existsSync(join(path, '.git'))) rmSync(join(path, '.git'));
  return register(repo, path, { branch, force: true });
}

/** The unit's worktree under another path, as after the repository was renamed. */
const strayGitDir = (repo: Repository, branch: string): string | undefined =>
  linkedGitDirs(repo).find((gitDir) => readLine(join(gitDir, BRANCH)) === branch);

/** The old git folder is kept: it may hold staged work, a detached HEAD and submodule commits. */
function bringBack({ path, gitDir }: Checkout): void {
  const old = recordedCheckout(gitDir);
  mkdirSync(dirname(path), { recursive: true });
  if (old && !isVacant(old) && belongsTo(gitDir, old)) renameSync(old, path);
  else mkdirSync(path, { recursive: true });
  link(gitDir, path);
}

const occupied = (path: string, why: string): Problem =>
  refused(`${path} already exists and ${why}. Move it away, then try again.`);
