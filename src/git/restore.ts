import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { branchHead, ensureBranch, HEADS } from './branches.ts';
import type { Repository } from './repository.ts';
import { git, tryGit } from './run.ts';

/** Lies in the git folder while the branch may stand short of its last commit. */
const RESTORING = 'panefleet-restoring';

/**
 * Returns where a worktree's branch stands, and makes it again if it was deleted. That takes its reflog along, but
 * not the worktree's, which knows the last commit. Git reads that log only once the branch exists, so it begins at `sha`.
 */
export async function restoreBranch(
  repo: Repository,
  gitDir: string,
  branch: string,
  sha: string,
): Promise<string> {
  const marker = join(gitDir, RESTORING);
  const found = await branchHead(repo.root, branch);
  if (found && !existsSync(marker)) return found;
  writeFileSync(marker, '');
  const head = await ensureBranch(repo.root, branch, sha);
  const { stdout } = await tryGit(gitDir, ['--git-dir=.', 'rev-list', '--walk-reflogs', '-n1', 'HEAD', '--']);
  const last = stdout.trim() || head;
  await git(repo.root, ['update-ref', '-m', 'panefleet: restored', HEADS + branch, last, head]);
  rmSync(marker);
  return last;
}
