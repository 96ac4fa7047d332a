import { someFiles } from '../queue/races.ts';
import type { Task } from '../records.ts';
import { shortSha } from '../text.ts';
import { join } from './parts.ts';

/** The task of a unit that brings into BASE a branch which conflicts with it. */
export const mergingTask = ({ branch, sha }: NonNullable<Task['merges']>, files: string[]): string =>
  join(
    `Merge ${branch} and resolve its conflicts`,
    `${branch} at ${shortSha(sha)} conflicts with the work of this run in ${someFiles(files)}.`,
    `Run \`git merge ${sha}\`, resolve each conflict so that both sides still do what they were meant to, and commit the merge. Do not rebase or squash: the commits of ${branch} stay as they are, under their own authors. Change nothing that the merge does not call for.`,
    `What came from ${branch} is other people's finished work. Only the resolution is this unit's, and only that is to be judged: \`git show --cc\` on the merge commit shows it.`,
  );
