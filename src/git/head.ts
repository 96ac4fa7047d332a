import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './run.ts';

export type Unfinished = 'merge' | 'rebase' | 'cherry-pick' | 'revert';

export type HeadState = {
  sha: string;
  /** `null` when detached. */
  branch: string | null;
  /** Whether the committed files differ from those at the start. */
  changed: boolean;
  unfinished: Unfinished | null;
};

const SIGNS: [file: string, Unfinished][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

/** Where a checkout stands, in one fork. */
export async function headState(checkout: string, startSha = 'HEAD'): Promise<HeadState> {
  // The caret keeps the start from being read as an option, and comes back in front of the answer.
  const questions = ['HEAD', 'HEAD^{tree}', `^${startSha}^{tree}`, '--symbolic-full-name', 'HEAD', '--'];
  const answers = await git(checkout, ['rev-parse', '--absolute-git-dir', ...questions]);
  const [gitDir = '', sha = '', tree, startTree, ref = ''] = answers.split('\n');
  return {
    sha,
    branch: /^refs\/heads\/(.+)/.exec(ref)?.[1] ?? null,
    changed: `^${tree}` !== startTree,
    unfinished: unfinishedIn(gitDir),
  };
}

export const unfinishedIn = (gitDir: string): Unfinished | null =>
  SIGNS.find(([file]) => existsSync(join(gitDir, file)))?.[1] ?? null;
