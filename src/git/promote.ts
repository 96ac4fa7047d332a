import { branchHead, branchHeads, checkedOutAt, isAncestor } from './branches.ts';
import { trackedChanges } from './dirt.ts';
import { fastForwarding } from './fast-forward.ts';
import { headState } from './head.ts';
import { landMerge } from './land.ts';
import { type Merge, makeMerge } from './merge.ts';
import { someOf } from './naming.ts';
import { isStraightAhead } from './replay.ts';
import type { Repository } from './repository.ts';
import { gitFailure, tryGit } from './run.ts';

export type PromoteRequest = {
  /** The commit of BASE to promote. */
  sha: string;
  into: string;
  /** Commits the merged tree on the branch's head. With `inLine`, the branch gains no merge commit. */
  record(tree: string, from: string): Promise<string>;
  inLine?: boolean;
  /** The branch's head as it is to be merged with, where it has copies of BASE's commits. */
  kinOf?(from: string): Promise<string>;
  /** Says why the branch may not move to that commit, if it may not. */
  objection?: (commit: string) => Promise<string | null>;
  signal?: AbortSignal;
};

/** `why` is a whole message for a person: what is in the way, then what to do. */
export type Promotion =
  | { kind: 'promoted'; commit: string; checkout: string | null }
  | Exclude<Merge, { kind: 'merged' }>
  | { kind: 'blocked'; why: string };

type Step = { into: string; from: string; commit: string };

/**
 * Merges BASE into a branch, by fast-forward where it can. The merge is made elsewhere, so a
 * checkout of that branch only ever moves forward to a finished commit.
 */
export async function promote(repo: Repository, request: PromoteRequest): Promise<Promotion> {
  const { sha, into, signal } = request;
  const from = (await branchHeads(repo.root, [into])).get(into);
  if (!from) return blocked(`There is no local branch ${into}. Create it, then promote again.`);
  const isAhead =
    from !== sha && (await (request.inLine ? isStraightAhead : isAncestor)(repo.root, from, sha));
  const merge: Merge = isAhead
    ? { kind: 'merged', commit: sha }
    : await makeMerge(repo, {
        baseSha: (await request.kinOf?.(from)) ?? from,
        sha,
        record: (tree) => request.record(tree, from),
        signal,
      });
  if (merge.kind !== 'merged') return merge;

  const { commit } = merge;
  if (commit === from) return { kind: 'contained' };
  const why = await request.objection?.(commit);
  if (why) return blocked(why);
  const checkout = await checkedOutAt(repo, into);
  if (checkout) return throughCheckout(checkout, { into, from, commit });
  const landing = await landMerge(repo, { base: into, baseSha: from, commit, signal });
  if (landing.kind === 'landed') return { kind: 'promoted', commit, checkout: null };
  return landing.kind === 'refused' ? blocked(`A git hook refused: ${landing.message}`) : changed(into);
}

/** Not cancellable: stopping git midway would leave the user's files half updated. */
async function throughCheckout(checkout: string, { into, from, commit }: Step): Promise<Promotion> {
  // Git itself refuses to write over an untracked file, and no other is in the way.
  const [head, dirty] = await Promise.all([headState(checkout), trackedChanges(checkout, ['ledgers'])]);
  if (head.unfinished) {
    return blocked(
      `A ${head.unfinished} is under way in ${checkout}. Finish or abort it, then promote again.`,
    );
  }
  if (head.branch !== into || head.sha !== from) return changed(into);
  if (dirty.length > 0) {
    return blocked(
      `${checkout} has uncommitted changes: ${someOf(dirty)}. Commit or stash them, then promote again.`,
    );
  }

  const args = fastForwarding(into, commit);
  const result = await tryGit(checkout, args);
  const now = await branchHead(checkout, into);
  if (now === commit) return { kind: 'promoted', commit, checkout };
  // Git writes the files before it moves the branch. This undoes just that, and refuses to lose an edit.
  if (now === from && /update_ref failed|cannot lock ref|hook/.test(result.stderr)) {
    await tryGit(checkout, ['read-tree', '-m', '-u', '--no-recurse-submodules', commit, from]);
  }
  if (result.lock) throw gitFailure(args, result);
  return blocked(`git would not move ${into} in ${checkout}: ${result.stderr.trim()}`);
}

const blocked = (why: string): Promotion => ({ kind: 'blocked', why });

const changed = (branch: string): Promotion => blocked(`${branch} changed meanwhile. Promote again.`);
