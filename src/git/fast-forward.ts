import { existsSync } from 'node:fs';
import { serially } from '../core/serially.ts';
import { branchHead } from './branches.ts';
import { headState } from './head.ts';
import { NO_HOOKS } from './no-hooks.ts';
import { tryGit } from './run.ts';

/** Moves a unit's worktree and branch on to a later commit, if nothing is lost by it. Returns whether they are there. */
export function fastForward(worktree: string, branch: string, sha: string): Promise<boolean> {
  return serially(worktree, async () => {
    if (!existsSync(worktree) || (await headState(worktree)).branch !== branch) return false;
    // The commit is someone else's, and so are any hooks that it brings.
    await tryGit(worktree, [...NO_HOOKS, ...fastForwarding(branch, sha)]);
    return (await branchHead(worktree, branch)) === sha;
  });
}

/** The arguments of a merge that only moves `branch` forward and overwrites no file, whatever the config says. */
export const fastForwarding = (branch: string, sha: string): string[] => [
  ...[
    '-c',
    `branch.${branch}.mergeOptions=`,
    '-c',
    'maintenance.auto=false',
    'merge',
    '--quiet',
    '--ff-only',
  ],
  ...['--no-squash', '--no-autostash', '--no-verify-signatures', '--no-overwrite-ignore', sha],
];
