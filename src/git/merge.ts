import { join } from 'node:path';
import { serially } from '../core/serially.ts';
import { isAncestor } from './branches.ts';
import type { Repository } from './repository.ts';
import { despitePruning, git, gitFailure, nulSeparated, tryGit } from './run.ts';
import { openThrowaway, removeThrowaway } from './throwaway.ts';

/** `keepAs` names a ref under refs/panefleet/, which keeps the commit from `git prune` until the next of that name. */
type Wanted = { message: string; keepAs?: string };
export type MergeRequest = Wanted & { baseSha: string; sha: string; signal?: AbortSignal };

type Conflict = { kind: 'conflict'; files: string[] };
type Tree = { kind: 'tree'; tree: string };
export type Merge = { kind: 'merged'; commit: string } | Conflict | { kind: 'contained' };

const PINNED = ['merge.renames=true', 'merge.directoryRenames=conflict', 'rerere.enabled=false'].flatMap(
  (setting) => ['-c', setting],
);
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];
const USAGE_ERROR = 129;

/** Makes the commit that `merge --no-ff` of `sha` onto `baseSha` would. No branch or checkout changes. */
export async function makeMerge(repo: Repository, request: MergeRequest): Promise<Merge> {
  const { baseSha, sha } = request;
  if (await isAncestor(repo.root, sha, baseSha)) return { kind: 'contained' };
  return despitePruning(async () => {
    const result = (await mergeInMemory(repo, request)) ?? (await mergeOnDisk(repo, request));
    if (result.kind === 'conflict') return result;
    return { kind: 'merged', commit: await commitTree(repo.root, result.tree, [baseSha, sha], request) };
  });
}

/** Unsigned, since nobody is there to unlock a key. Throws if the tree or the commit was pruned meanwhile. */
export async function commitTree(
  root: string,
  tree: string,
  parents: string[],
  { message, keepAs }: Wanted,
): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree];
  const input = `${message.replaceAll('\0', '').trim()}\n`;
  const commit = await git(root, ['-c', 'i18n.commitEncoding=UTF-8', ...args], { input });
  if (keepAs) await git(root, [...NO_HOOKS, 'update-ref', `refs/panefleet/${keepAs}`, commit]);
  return commit;
}

/** `null` before git 2.38. */
async function mergeInMemory(repo: Repository, request: MergeRequest): Promise<Tree | Conflict | null> {
  const { baseSha, sha, signal } = request;
  const flags = ['--write-tree', '--name-only', '--no-messages', '-z'];
  const args = [...PINNED, 'merge-tree', ...flags, '--end-of-options', baseSha, sha];
  const result = await tryGit(repo.root, args, { signal });
  if (result.status === USAGE_ERROR) return null;
  const [tree, ...files] = nulSeparated(result.stdout);
  if (result.status > 1 || !tree) throw gitFailure(args, result);
  return result.status === 0 ? { kind: 'tree', tree } : { kind: 'conflict', files };
}

function mergeOnDisk(repo: Repository, { baseSha, sha, signal }: MergeRequest): Promise<Tree | Conflict> {
  // One path, so that the next merge clears away what a crash left.
  const path = join(repo.commonDir, 'panefleet-merge');
  const flags = ['--no-ff', '--no-commit', '--no-verify-signatures', '--strategy=recursive'];
  const args = [...PINNED, ...NO_HOOKS, 'merge', ...flags, '--', sha];
  return serially(`merge in ${path}`, async () => {
    try {
      await openThrowaway(repo, { path, sha: baseSha, signal });
      const result = await tryGit(path, args, { signal });
      if (result.status === 0) return { kind: 'tree', tree: await git(path, ['write-tree']) };
      const stages = nulSeparated(await git(path, ['ls-files', '--unmerged', '-z']));
      if (stages.length === 0) throw gitFailure(args, result);
      const files = stages.map((stage) => stage.slice(stage.indexOf('\t') + 1));
      return { kind: 'conflict', files: [...new Set(files)] };
    } finally {
      await removeThrowaway(repo, path);
    }
  });
}
