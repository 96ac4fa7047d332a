import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { counted, shortSha } from '../core/text.ts';
import { HEADS } from './branches.ts';
import { type Checkout, hasIndex, isUnfilled } from './checkout.ts';
import { editedCopies } from './copies.ts';
import { dirtyPaths } from './dirt.ts';
import { unfinishedIn } from './head.ts';
import { entriesOf, isFolder } from './layout.ts';
import { someOf } from './naming.ts';
import { isLockedByPerson } from './register.ts';
import type { Repository } from './repository.ts';
import { git, nulSeparated } from './run.ts';
import { GIVEN_REF } from './submodules.ts';

export type Safety = {
  branch: string;
  /** Commits whose history is safe, such as BASE's head. Remote-tracking branches always count. */
  safe: string[];
  copy?: string[];
};

/** `embedded` are the git folders of repositories made inside the tree and committed as links. */
type Survey = { dirty: string[]; embedded: string[] };

/** What a worktree holds that is found nowhere else, in words for a person, or `null`. */
export async function reasonToKeep(
  repo: Repository,
  checkout: Checkout,
  safety: Safety,
): Promise<string | null> {
  const { path, gitDir } = checkout;
  const { copy = [] } = safety;
  if (isLockedByPerson(gitDir)) return 'it is locked (git worktree unlock frees it)';
  const unfinished = unfinishedIn(gitDir);
  if (unfinished) return `a ${unfinished} is under way in it`;

  const gone = isUnfilled(checkout);
  const [{ dirty, embedded }, staged, copies, commits] = await Promise.all([
    gone ? { dirty: [], embedded: [] } : survey(path, copy),
    gone ? stagedFiles(gitDir) : [],
    gone ? [] : editedCopies(repo, checkout, copy),
    unsafeCommits(gitDir, safety),
  ]);
  const modules = await unpushedSubmodules(checkout, embedded);
  const reasons = [
    dirty[0] && `it has uncommitted changes: ${someOf(dirty)}`,
    staged[0] && `its folder is gone, but git still has staged changes: ${someOf(staged)}`,
    copies[0] && `its copied files were edited: ${someOf(copies)}`,
    commits[0] &&
      `it has ${counted(commits.length, 'commit')} neither merged nor pushed, up to ${shortSha(commits[0])}`,
    modules[0] && `submodule commits are not pushed, and exist only here: ${someOf(modules)}`,
  ];
  return reasons.filter(Boolean).join('; ') || null;
}

/**
 * The clean-tree rule, and what `git status` is blind to: files marked assume-unchanged or skip-worktree,
 * nested submodules set to be ignored, and files in the folder of a submodule that is not checked out.
 */
async function survey(path: string, copy: string[]): Promise<Survey> {
  const [changed, index] = await Promise.all([
    dirtyPaths(path, [], copy),
    git(path, ['ls-files', '-v', '--stage', '-z']),
  ]);
  const dirty = [...changed, ...(await hiddenEdits(path, index))];
  const embedded: string[] = [];
  for (const [, name = ''] of index.matchAll(/(?:^|\0)\w 160000 \w+ 0\t([^\0]+)/g)) {
    const dotGit = join(path, name, '.git');
    if (existsSync(dotGit)) {
      const inner = await survey(join(path, name), []);
      dirty.push(...inner.dirty.map((file) => join(name, file)));
      embedded.push(...inner.embedded, ...[dotGit].filter(isFolder));
    } else if (entriesOf(join(path, name)).length > 0) dirty.push(name);
  }
  return { dirty, embedded };
}

async function hiddenEdits(path: string, index: string): Promise<string[]> {
  const marked = [...index.matchAll(/(?:^|\0)[a-zS] 100\d+ (\w+) 0\t([^\0]+)/g)]
    .map(([, blob, file = '']) => ({ blob, file }))
    .filter(({ file }) => existsSync(join(path, file)));
  if (marked.length === 0) return [];
  const input = marked.map(({ file }) => `./${file}\n`).join('');
  const blobs = (await git(path, ['hash-object', '--stdin-paths'], { input })).split('\n');
  return marked.filter(({ blob }, at) => blob !== blobs[at]).map(({ file }) => file);
}

/** The index outlives a folder that was deleted by hand. */
async function stagedFiles(gitDir: string): Promise<string[]> {
  const args = ['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--'];
  if (!hasIndex(gitDir)) return [];
  // With its branch deleted too, HEAD names nothing, and all of the index is found nowhere else.
  return nulSeparated(await inGitDir(gitDir, args).catch(() => inGitDir(gitDir, ['ls-files', '-z'])));
}

async function unsafeCommits(gitDir: string, { branch, safe }: Safety): Promise<string[]> {
  const tips = ['--end-of-options', 'HEAD', HEADS + branch, ...safe.map((sha) => `^${sha}`), '--'];
  const commits = await inGitDir(gitDir, [
    'rev-list',
    '--ignore-missing',
    '--not',
    '--remotes',
    '--not',
    ...tips,
  ]);
  return commits.split('\n').filter(Boolean);
}

/** A submodule's commits lie in the worktree's own git folder, even once the unit is merged. */
async function unpushedSubmodules({ path, gitDir }: Checkout, embedded: string[]): Promise<string[]> {
  const modules = join(gitDir, 'modules');
  const tips = ['HEAD', '--branches', 'refs/stash', '--not', '--remotes', GIVEN_REF, '--'];
  const unpushed: string[] = [];
  for (const each of [...gitDirsUnder(modules), ...embedded]) {
    if (!(await inGitDir(each, ['rev-list', '-n1', '--ignore-missing', ...tips]))) continue;
    unpushed.push(embedded.includes(each) ? relative(path, dirname(each)) : relative(modules, each));
  }
  return unpushed;
}

/** A submodule's name may have slashes, and a submodule may have submodules. */
function gitDirsUnder(dir: string): string[] {
  if (isFolder(join(dir, 'objects')) && existsSync(join(dir, 'HEAD')))
    return [dir, ...gitDirsUnder(join(dir, 'modules'))];
  return entriesOf(dir).flatMap((name) => (name.endsWith('~draft') ? [] : gitDirsUnder(join(dir, name))));
}

/** Works whether or not the folder with the files is still there. */
const inGitDir = (gitDir: string, args: string[]): Promise<string> =>
  git(gitDir, ['--git-dir=.', '--work-tree=.', ...args]);
