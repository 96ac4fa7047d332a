import { copyMessages } from '../core/commit-messages.ts';
import { isAncestor } from './branches.ts';
import { mergeTrees } from './merge.ts';
import type { Repository } from './repository.ts';
import { git, nulSeparated } from './run.ts';
import type { Draft, Scribe } from './scribe.ts';
import { treeOf } from './trees.ts';

export type ReplayRequest = {
  /** The head to copy, the commit to build on, and the tree of their merge. */
  sha: string;
  onto: string;
  tree: string;
  /** A commit of its line whose work `onto` has copies of already. */
  since: string | null;
  /** Stands for `onto` in merges, and has that commit as an ancestor. */
  kin?: string;
  commit: Scribe['commit'];
  signal?: AbortSignal;
};

type Original = { sha: string; isMerge: boolean; author: NonNullable<Draft['author']>; message: string };

/** Whether a branch can move to `sha` and gain no merge commit. */
export async function isStraightAhead(root: string, from: string, sha: string): Promise<boolean> {
  if (!(await isAncestor(root, from, sha))) return false;
  return (
    (await git(root, ['rev-list', '--merges', '-1', '--end-of-options', `${from}..${sha}`, '--'])) === ''
  );
}

/**
 * Copies a head's own commits onto another, in a line that ends at `tree`. Each copy is the work as it then was, merged with
 * `onto`. A commit that conflicts with `onto` has no such tree, and goes into the one that resolved the conflict.
 */
export async function replay(repo: Repository, request: ReplayRequest): Promise<string> {
  const { sha, onto, signal } = request;
  let tip = { commit: onto, tree: await treeOf(repo.root, onto) };
  let waiting: Original[] = [];
  for (const original of await originalsOf(repo.root, request)) {
    waiting.push(original);
    const sides = { baseSha: request.kin ?? onto, sha: original.sha, signal };
    const merged = original.sha === sha ? request : await mergeTrees(repo, sides);
    if (!('tree' in merged)) continue;
    // What a merge alone brings is its other side's work, and keeps that author.
    const own = waiting.filter(({ isMerge }) => !isMerge);
    const brought =
      own.length > 0
        ? own
        : await originalsOf(repo.root, { sha: `${original.sha}^2`, onto, since: `${original.sha}^` });
    const work = brought.filter(({ isMerge }) => !isMerge);
    const [first = original] = work;
    waiting = [];
    if (merged.tree === tip.tree) continue;
    const message = (work.length > 0 ? work : [original]).map((each) => each.message.trim()).join('\n\n');
    const copy = {
      tree: merged.tree,
      parents: [tip.commit],
      messages: copyMessages(message),
      author: first.author,
    };
    tip = { commit: await request.commit(copy), tree: merged.tree };
  }
  return tip.commit;
}

/** The commits of a head's own line that `onto` lacks, oldest first. */
export async function originalsOf(
  root: string,
  { sha, onto, since }: Pick<ReplayRequest, 'sha' | 'onto' | 'since'>,
): Promise<Original[]> {
  const flags = [
    '-z',
    '--first-parent',
    '--reverse',
    '--no-show-signature',
    '--no-notes',
    '--encoding=UTF-8',
  ];
  const range = ['--end-of-options', sha, `^${onto}`, ...(since ? [`^${since}`] : []), '--'];
  const log = await git(root, ['log', ...flags, '--format=%H%n%P%n%an%n%ae%n%aI%n%B', ...range]);
  return nulSeparated(log).map((entry) => {
    const [sha = '', parents = '', name = '', email = '', date = '', ...message] = entry.split('\n');
    return {
      sha,
      isMerge: parents.includes(' '),
      author: { name, email, date },
      message: message.join('\n'),
    };
  });
}
