import { salvageRef } from '../../core/hosts/effects.ts';
import { branchOf } from '../../core/lookup.ts';
import { writes } from '../../core/roles.ts';
import type { Attempt, Unit } from '../../core/state.ts';
import { findCommit, HEADS, isAncestor } from '../../git/branches.ts';
import { commitTree } from '../../git/merge.ts';
import { askGit } from '../../git/run.ts';
import { unfinishedOn } from '../../git/unfinished.ts';
import type { Workplace } from '../../workplace/interface.ts';
import type { Context } from '../context.ts';
import { isRemote, jobOf } from './site.ts';

const COMMAND = /\bgit (?:merge|diff)(?: --squash)? ([0-9a-f]{64}|[0-9a-f]{40})\b/g;
const MOST_NAMED = 50;

/** Gives a host the commit that the unit began at, and those that a worker's prompt tells it to merge or to compare with. */
export async function sendNamed(
  { paths: { root } }: Context,
  workplace: Workplace,
  unit: Unit,
  prompts: string[],
): Promise<void> {
  if (!isRemote(workplace)) return;
  const named = prompts.flatMap((text) => [...text.matchAll(COMMAND)].flatMap(([, sha]) => sha ?? []));
  const commits = [unit.startSha, unit.owesMerge, unit.task.merges?.sha];
  for (const sha of [...new Set(named)].slice(0, MOST_NAMED)) commits.push(await commitFor(root, sha));
  await workplace.send(commits.flatMap((sha) => sha ?? []));
}

/** The diff of a repair begins at a tree that is in no commit. */
async function commitFor(root: string, sha: string): Promise<string | null> {
  const [, type] =
    (await askGit(root, ['cat-file', '--batch-check'], { input: `${sha}\n` }))?.split(' ') ?? [];
  if (type === 'tree') return commitTree(root, sha, [], { message: 'What a diff begins at' });
  return type === 'commit' ? sha : null;
}

/** For a builder whose last forerunner was on a host: the commit in which that one's work is saved, if its worktree lacks any. */
export async function savedWork({ paths, store }: Context, unit: Unit, attempt: Attempt): Promise<string> {
  const last = unit.attempts.findLast((each) => writes(each) && each.pane && each.key !== attempt.key);
  const sha = last?.host && (await findCommit(paths.root, salvageRef({ id: jobOf(store.run.id, last.key) })));
  if (!sha || (await isAncestor(paths.root, sha, HEADS + branchOf(unit)))) return '';
  const wasPutBack = last?.end?.kind !== 'given-up' && (await unfinishedOn(paths.root, branchOf(unit), sha));
  if (wasPutBack) return '';
  return `\n# Saved work\n\nThe last builder worked on another machine, and left work that your branch lacks. To take it into your worktree: \`git merge --squash ${sha}\`\n`;
}
