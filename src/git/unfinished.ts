import { NO_HOOKS } from './no-hooks.ts';
import { askGit, git } from './run.ts';

// What a worktree had not committed, saved as one commit on top of its branch.

/** The commit of that ref, unless there is none or the branch has moved since. */
export async function unfinishedOn(root: string, branch: string, ref: string): Promise<string | null> {
  const sha = await askGit(root, ['rev-parse', '--verify', '--quiet', ref]);
  if (!sha) return null;
  const [tip, ...parents] = (await git(root, ['rev-parse', `refs/heads/${branch}`, `${sha}^@`])).split('\n');
  return parents.join() === tip ? sha : null;
}

/** Writes the files that it changes, and stages none. Whatever setup has made of the others stays. */
export async function putBack(worktree: string, sha: string): Promise<void> {
  const paths = await git(worktree, ['diff-tree', '-r', '-z', '--name-only', `${sha}^`, sha]);
  const restore = [
    'restore',
    '--worktree',
    `--source=${sha}`,
    '--pathspec-from-file=-',
    '--pathspec-file-nul',
  ];
  if (paths) await git(worktree, [...NO_HOOKS, '--literal-pathspecs', ...restore], { input: paths });
}
