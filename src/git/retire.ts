import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { messageOf, refused } from '../core/problem.ts';
import { counted, shortSha } from '../core/text.ts';
import { type Checkout, hasIndex, isUnfilled } from './checkout.ts';
import { editedCopies } from './copies.ts';
import { dirtyPaths } from './dirt.ts';
import { discard, emptyTrash } from './discard.ts';
import { unfinishedIn } from './head.ts';
import { entriesOf, isFolder, isVacant, leftoverGitDir, linkedGitDir } from './layout.ts';
import { someOf } from './naming.ts';
import type { Repository } from './repository.ts';
import { git, nulSeparated } from './run.ts';
import { GIVEN_REF } from './submodules.ts';
import { inTurn } from './turns.ts';

export type RetireRequest = {
  path: string;
  branch: string;
  /** Commits whose history is safe: BASE's head, a head confirmed on a remote. Remote-tracking branches count too. */
  safe: string[];
  copy?: string[];
};

/** `why` completes "kept, because …" or "could not be removed: …". */
export type Retirement =
  { kind: 'removed' } | { kind: 'kept'; why: string } | { kind: 'failed'; why: string };

/**
 * Removes a unit's worktree if it holds nothing that is found nowhere else. The branch stays. Files that
 * git ignores count only if they are `copy` files. Throws for a path that is no worktree of ours.
 */
export function retireWorktree(repo: Repository, request: RetireRequest): Promise<Retirement> {
  const { path } = request;
  return inTurn(path, async () => {
    const gitDir = linkedGitDir(repo, path) ?? (isVacant(path) ? leftoverGitDir(repo, path) : null);
    if (!gitDir && existsSync(path)) {
      throw refused(`${path} is not a linked worktree of this repository, so it was left alone.`);
    }
    try {
      const why = gitDir && (await reasonToKeep(repo, { path, gitDir }, request));
      if (why) return { kind: 'kept', why };
      await (gitDir ? discard(repo, { path, gitDir }) : emptyTrash(repo, path));
      return { kind: 'removed' };
    } catch (error) {
      return { kind: 'failed', why: messageOf(error) };
    }
  });
}

async function reasonToKeep(
  repo: Repository,
  checkout: Checkout,
  request: RetireRequest,
): Promise<string | null> {
  if (existsSync(join(checkout.gitDir, 'locked'))) return 'it is locked (git worktree unlock frees it)';
  const unfinished = unfinishedIn(checkout.gitDir);
  if (unfinished) return `a ${unfinished} is under way in it`;
  const reasons = await Promise.all([
    isUnfilled(checkout) ? stagedWork(checkout) : uncommittedWork(repo, checkout, request.copy ?? []),
    unsafeCommits(checkout, request),
    unpushedSubmodules(checkout),
  ]);
  return reasons.filter(Boolean).join('; ') || null;
}

async function uncommittedWork(repo: Repository, checkout: Checkout, copy: string[]): Promise<string | null> {
  const [dirty, hidden, copies] = await Promise.all([
    dirtyPaths(checkout.path, [], copy),
    hiddenEdits(checkout.path),
    editedCopies(repo, checkout, copy),
  ]);
  if (dirty.length + hidden.length > 0) return `it has uncommitted changes: ${someOf([...dirty, ...hidden])}`;
  return copies.length > 0 ? `its copied files were edited: ${someOf(copies)}` : null;
}

/** `git status` is blind to files marked assume-unchanged or skip-worktree. */
async function hiddenEdits(path: string): Promise<string[]> {
  const marked = nulSeparated(await git(path, ['ls-files', '-v', '--stage', '-z'])).flatMap((entry) => {
    const [, blob, file] = /^[a-zS] 100\d+ (\w+) 0\t(.+)$/.exec(entry) ?? [];
    return file && existsSync(join(path, file)) ? [{ blob, file }] : [];
  });
  if (marked.length === 0) return [];
  const input = marked.map(({ file }) => `./${file}\n`).join('');
  const blobs = (await git(path, ['hash-object', '--stdin-paths'], { input })).split('\n');
  return marked.filter(({ blob }, index) => blob !== blobs[index]).map(({ file }) => file);
}

/** The index outlives a folder that was deleted by hand. */
async function stagedWork({ gitDir }: Checkout): Promise<string | null> {
  if (!hasIndex(gitDir)) return null;
  const staged = nulSeparated(
    await inGitDir(gitDir, ['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--']),
  );
  return staged.length > 0 ? `its folder is gone, but git still has staged changes: ${someOf(staged)}` : null;
}

async function unsafeCommits({ gitDir }: Checkout, { branch, safe }: RetireRequest): Promise<string | null> {
  const tips = ['HEAD', `refs/heads/${branch}`, ...safe.map((sha) => `^${sha}`)];
  const args = [
    'rev-list',
    '--ignore-missing',
    '--not',
    '--remotes',
    '--not',
    '--end-of-options',
    ...tips,
    '--',
  ];
  const commits = (await inGitDir(gitDir, args)).split('\n').filter(Boolean);
  if (!commits[0]) return null;
  return `it has ${counted(commits.length, 'commit')} neither merged nor pushed, up to ${shortSha(commits[0])}`;
}

/** A submodule's commits lie in the worktree's own git folder, even once the unit is merged. */
async function unpushedSubmodules({ path, gitDir }: Checkout): Promise<string | null> {
  const tips = ['HEAD', '--branches', 'refs/stash', '--not', '--remotes', GIVEN_REF];
  const unpushed: string[] = [];
  for (const module of [...modulesUnder(join(gitDir, 'modules')), ...(await embeddedRepositories(path))]) {
    if (await inGitDir(module, ['rev-list', '-n1', '--ignore-missing', ...tips, '--'])) {
      unpushed.push(
        module.startsWith(gitDir)
          ? relative(join(gitDir, 'modules'), module)
          : relative(path, join(module, '..')),
      );
    }
  }
  return unpushed.length > 0
    ? `submodule commits are not pushed, and exist only here: ${someOf(unpushed)}`
    : null;
}

/** A submodule's name may have slashes, and a submodule may have submodules. */
function modulesUnder(dir: string): string[] {
  if (existsSync(join(dir, 'objects')) && existsSync(join(dir, 'HEAD')))
    return [dir, ...modulesUnder(join(dir, 'modules'))];
  return entriesOf(dir).flatMap((name) => (name.endsWith('~draft') ? [] : modulesUnder(join(dir, name))));
}

/** Repositories that were made or cloned in the tree and then committed as links. */
async function embeddedRepositories(path: string): Promise<string[]> {
  if (isVacant(path)) return [];
  const entries = nulSeparated(await git(path, ['ls-files', '--stage', '-z']));
  return entries
    .filter((entry) => entry.startsWith('160000'))
    .map((entry) => join(path, entry.slice(entry.indexOf('\t') + 1), '.git'))
    .filter(isFolder);
}

/** Works whether or not the folder with the files is still there. */
const inGitDir = (gitDir: string, args: string[]): Promise<string> =>
  git(gitDir, ['--git-dir=.', '--work-tree=.', ...args]);
