import { join } from 'node:path';
import { serially } from '../core/serially.ts';
import { literalPattern, underAttributesOf, withoutLocalAttributes } from './attributes.ts';
import { isAncestor } from './branches.ts';
import { NO_HOOKS } from './no-hooks.ts';
import type { Repository } from './repository.ts';
import { despitePruning, git, gitFailure, nulSeparated, tryGit } from './run.ts';
import type { GitOptions } from './spawn.ts';
import { openThrowaway, removeThrowaway } from './throwaway.ts';

/** `keepAs` names a ref under refs/panefleet/, which keeps the commit from `git prune` until the next of that name. */
type Wanted = { message: string; keepAs?: string; sign?: boolean; options?: GitOptions };
type Sides = { baseSha: string; sha: string; signal?: AbortSignal };
/** `record` commits the merged tree in a way of its own, and returns the commit. */
export type MergeRequest = Sides & (Wanted | { record(tree: string): Promise<string> });

type Conflict = { kind: 'conflict'; files: string[] };
type Tree = { kind: 'tree'; tree: string };
export type Merge = { kind: 'merged'; commit: string } | Conflict | { kind: 'contained' };

const PINNED = [
  ...['merge.renames=true', 'merge.directoryRenames=conflict', 'rerere.enabled=false'],
  ...['merge.default=text', 'merge.renormalize=false'],
].flatMap((setting) => ['-c', setting]);

const USAGE_ERROR = 129;
const OWN_DRIVER = /\smerge=(?!(union|text|binary)(\s|$))/;

/**
 * Makes the commit that `merge --no-ff` of `sha` onto `baseSha` would. No branch or checkout changes. The
 * attributes are those of `baseSha`: work that waits to be merged has no say in what counts as a conflict.
 */
export async function makeMerge(repo: Repository, request: MergeRequest): Promise<Merge> {
  const { baseSha, sha } = request;
  if (await isAncestor(repo.root, sha, baseSha)) return { kind: 'contained' };
  return despitePruning(async () => {
    const result = await mergeTrees(repo, request);
    if (result.kind === 'conflict') return result;
    const { tree } = result;
    const commit =
      'record' in request ? request.record(tree) : commitTree(repo.root, tree, [baseSha, sha], request);
    return { kind: 'merged', commit: await commit };
  });
}

/** What merging `sha` onto `baseSha` would give. */
export const mergeTrees = async (repo: Repository, sides: Sides): Promise<Tree | Conflict> =>
  (await mergeInMemory(repo, sides)) ?? mergeOnDisk(repo, sides);

/** Throws if the tree or the commit was pruned meanwhile. */
export async function commitTree(
  root: string,
  tree: string,
  parents: string[],
  { message, keepAs, sign, options }: Wanted,
): Promise<string> {
  const args = [
    'commit-tree',
    sign ? '--gpg-sign' : '--no-gpg-sign',
    ...parents.flatMap((parent) => ['-p', parent]),
    tree,
  ];
  const input = `${message.replaceAll('\0', '').trim()}\n`;
  const commit = await git(root, ['-c', 'i18n.commitEncoding=UTF-8', ...args], { ...options, input });
  if (keepAs) await git(root, [...NO_HOOKS, 'update-ref', `refs/panefleet/${keepAs}`, commit]);
  return commit;
}

/** `null` where it takes a checkout to tell, as it always does before git 2.38. */
export function mergeInMemory(
  repo: Repository,
  { baseSha, sha, signal }: Sides,
  attributesOf = baseSha,
): Promise<Tree | Conflict | null> {
  const flags = ['--write-tree', '--name-only', '--no-messages', '-z'];
  const args = [...PINNED, 'merge-tree', ...flags, '--end-of-options', baseSha, sha];
  return underAttributesOf(repo.root, attributesOf, async ({ cwd, env, rules }) => {
    const result = await tryGit(cwd, args, { signal, env });
    if (result.status === USAGE_ERROR) return null;
    // A merge driver may have failed for want of the project's files, such as its own script.
    if (result.status !== 0 && rules.some((rule) => OWN_DRIVER.test(rule))) return null;
    const [tree, ...files] = nulSeparated(result.stdout);
    if (result.status > 1 || !tree) throw gitFailure(args, result);
    return result.status === 0 ? { kind: 'tree', tree } : { kind: 'conflict', files };
  });
}

function mergeOnDisk(repo: Repository, { baseSha, sha, signal }: Sides): Promise<Tree | Conflict> {
  // One path, so that the next merge clears away what a crash left.
  const path = join(repo.commonDir, 'panefleet-merge');
  const flags = ['--no-ff', '--no-commit', '--no-verify-signatures', '--strategy=recursive'];
  const args = [...PINNED, ...NO_HOOKS, 'merge', ...flags, '--', sha];
  return serially(`merge in ${path}`, async () => {
    try {
      await openThrowaway(repo, { path, sha: baseSha, signal });
      const drivers = await withoutLocalAttributes(repo.commonDir, (env) => driversIn(path, sha, env));
      const merge = (env: NodeJS.ProcessEnv) => tryGit(path, args, { signal, env });
      const result = await withoutLocalAttributes(repo.commonDir, merge, drivers);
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

/**
 * Attributes that hold each file to the driver that it has in this checkout. The recursive strategy writes
 * the other side's .gitattributes first, and would then merge by those.
 */
async function driversIn(checkout: string, sha: string, env: NodeJS.ProcessEnv): Promise<string> {
  const input = await git(checkout, ['diff-tree', '-r', '--name-only', '-z', 'HEAD', sha, '--']);
  const answers = await git(checkout, ['check-attr', '-z', '--stdin', 'merge'], { input, env });
  const rules = [...answers.matchAll(/([^\0]+)\0merge\0([^\0]*)\0/g)].flatMap(([, file = '', driver]) => {
    if (driver === 'unspecified' || driver === 'set') return [];
    return `${JSON.stringify(`/${literalPattern(file)}`)} ${driver === 'unset' ? '-merge' : `merge=${driver}`}`;
  });
  return `${['* merge', ...rules].join('\n')}\n`;
}
