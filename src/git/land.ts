import { failed } from '../core/problem.ts';
import { shortSha } from '../core/text.ts';
import { branchHeads, checkedOutAt, HEADS, isAncestor } from './branches.ts';
import type { Repository } from './repository.ts';
import { git, gitFailure, tryGit } from './run.ts';

type Source = { branch: string; sha: string };

export type LandRequest = {
  base: string;
  /** Where BASE stood when `commit` was made. */
  baseSha: string;
  commit: string;
  /** Branches that must still be at the SHAs that were reviewed. */
  sources?: Source[];
  /** Those of their SHAs that were squashed or rebased, and so are no ancestors of `commit`. */
  copied?: string[];
  signal?: AbortSignal;
};

/** A `head` of `null` is a branch that was deleted. */
export type Landing =
  | { kind: 'landed' }
  | { kind: 'base-moved'; head: string | null }
  | { kind: 'branch-moved'; source: Source; head: string | null }
  | { kind: 'checked-out'; path: string }
  | { kind: 'refused'; message: string };

/** Moves BASE forward to a merge commit by compare-and-swap. Asked again, it says `landed` again. */
export async function landMerge(repo: Repository, request: LandRequest): Promise<Landing> {
  const { base, baseSha, commit, sources = [], signal } = request;
  const [settled, path, hooks] = await Promise.all([
    alreadySettled(repo, request),
    checkedOutAt(repo, base),
    git(repo.root, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']),
    requireWhole(repo, request),
  ]);
  if (settled) return settled;
  if (path) return { kind: 'checked-out', path };

  const update = `update ${HEADS}${base}\0${commit}\0${baseSha}\0`;
  const verify = sources.map(({ branch, sha }) => `verify ${HEADS}${branch}\0${sha}\0`).join('');
  // Another git may hold a lock for a moment.
  const args = [
    `--git-dir=${repo.commonDir}`,
    ...['core.filesRefLockTimeout=2000', `core.hooksPath=${hooks}`].flatMap((each) => ['-c', each]),
    'update-ref',
    '-m',
    'panefleet: merged',
    '-z',
    '--stdin',
  ];
  // The repository's hook has a say over BASE, but from the git folder, away from the user's files.
  const result = await tryGit(repo.commonDir, args, { input: update + verify, signal, hooks: true });
  if (result.status === 0 && (await isAncestor(repo.root, commit, HEADS + base))) {
    return { kind: 'landed' };
  }
  if (result.status !== 0 && result.lock) throw gitFailure(args, result);
  const outcome = await alreadySettled(repo, request);
  if (outcome) return outcome;
  if (/hook/.test(result.stderr)) return { kind: 'refused', message: result.stderr.trim() };
  throw gitFailure(args, result);
}

/** A prune that began before the commit had its ref may have taken any part of it. */
async function requireWhole(
  { root }: Repository,
  { base, baseSha, commit, sources = [], copied = [] }: LandRequest,
): Promise<void> {
  const unfit = (why: string) =>
    failed(`${shortSha(commit)} ${why}, so ${base} was left as it is. Merge again.`);
  const parents = [baseSha, ...sources.map(({ sha }) => sha).filter((sha) => !copied.includes(sha))];
  const listing = ['--objects', '--no-object-names', '--parents'];
  const { status, stdout } = await tryGit(root, ['rev-list', ...listing, commit, '--not', ...parents, '--']);
  if (status !== 0) throw unfit('is not whole, as after a git prune');
  for (const parent of parents) {
    // The listing names the parents of each new commit, which mostly spares asking.
    if (!stdout.includes(` ${parent}`) && !(await isAncestor(root, parent, commit)))
      throw unfit('is not the merge that was asked for');
  }
}

/** The outcome, if any branch is no longer where the merge was made from. */
async function alreadySettled(repo: Repository, request: LandRequest): Promise<Landing | null> {
  const { base, baseSha, commit, sources = [] } = request;
  const heads = await branchHeads(repo.root, [base, ...sources.map(({ branch }) => branch)]);
  const head = heads.get(base) ?? null;
  if (head !== baseSha) {
    const landed = head && (await isAncestor(repo.root, commit, head));
    return landed ? { kind: 'landed' } : { kind: 'base-moved', head };
  }
  const source = sources.find(({ branch, sha }) => heads.get(branch) !== sha);
  return source ? { kind: 'branch-moved', source, head: heads.get(source.branch) ?? null } : null;
}
