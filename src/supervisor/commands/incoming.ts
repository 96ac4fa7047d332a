import { badInput, failed } from '../../core/problem.ts';
import type { Incoming } from '../../core/queue/transfers.ts';
import { counted, oneLine, shortSha } from '../../core/text.ts';
import { branchHead, findCommit, isAncestor, isBranchName } from '../../git/branches.ts';
import { fetchRef } from '../../git/remotes.ts';
import { tieBetween, withKin } from '../../git/ties.ts';
import { branchNamedBy, commitsBetween, type Listed, upstreamOf } from '../../git/upstream.ts';
import type { Context } from '../context.ts';

const FETCH_MS = 5 * 60_000;
const MOST_LISTED = 20;

/** What BASE lacks of a branch, in the order in which to merge it. With `remote`, that is fetched too. */
export async function incoming(context: Context, branch: string, remote: boolean): Promise<Incoming[]> {
  const { paths, store } = context;
  const local = await findCommit(
    paths.root,
    (await branchHead(paths.root, branch)) ?? `refs/remotes/${branch}`,
  );
  const heads = [
    ...(local ? [{ branch, sha: local }] : []),
    ...(remote ? [await fetched(context, branch)] : []),
  ];
  if (heads.length === 0)
    throw failed(`There is no branch ${branch} to merge into BASE.\nName one with --from.`);

  const wanted: Incoming[] = [];
  for (const [place, head] of heads.entries()) {
    const others = [store.run.baseSha, ...heads.slice(place + 1).map(({ sha }) => sha)];
    const known = await Promise.all(others.map((other) => isAncestor(paths.root, head.sha, other)));
    if (!known.includes(true)) wanted.push(head);
  }
  return [...(await looseTie(context, branch)), ...wanted];
}

/** BASE takes in the tie of a promotion before anything else, or the copies of its own work would conflict with it. */
async function looseTie({ paths: { root }, store }: Context, branch: string): Promise<Incoming[]> {
  const { baseSha } = store.run;
  const head = await branchHead(root, branch);
  const tie = head && (await tieBetween(root, branch, baseSha, head));
  return tie && !(await isAncestor(root, tie.copy, baseSha))
    ? [{ branch, sha: await withKin(root, tie.copy, tie) }]
    : [];
}

async function fetched({ paths: { root }, settings }: Context, branch: string): Promise<Incoming> {
  // For `origin/main`, the branch is main.
  const own = (await isBranchName(root, branch)) ? ((await branchNamedBy(root, branch)) ?? branch) : branch;
  const upstream = await upstreamOf(root, own);
  if (!upstream)
    throw badInput(`${own} follows no remote's branch.\nPush it once with: git push -u origin ${own}`);
  const sha = await fetchRef(root, upstream.remote, upstream.ref, {
    env: settings.latest(),
    timeoutMs: FETCH_MS,
  });
  if (!sha) throw failed(`${upstream.remote} no longer has a branch ${own}.`);
  return { branch: upstream.name, sha };
}

/** Says so if the user's last fetch shows commits on the remote that neither the branch nor BASE has. */
export async function behindRemote(root: string, branch: string, baseSha: string): Promise<string[]> {
  const upstream = await upstreamOf(root, branch);
  const theirs = upstream && (await findCommit(root, upstream.tracking));
  if (!theirs) return [];
  const local = await branchHead(root, branch);
  const { length } = await commitsBetween(root, [theirs], [baseSha, ...(local ? [local] : [])]);
  if (length === 0) return [];
  return [
    `${branch} is ${counted(length, 'commit')} behind ${upstream.name}. To bring that into BASE: panefleet sync --remote`,
  ];
}

export const listed = (commits: Listed[]): string[] => [
  ...commits
    .slice(0, MOST_LISTED)
    .map(
      ({ sha, subject, author }) => `  ${shortSha(sha)} ${oneLine(subject, 100)} (${oneLine(author, 40)})`,
    ),
  ...(commits.length > MOST_LISTED ? [`  and ${commits.length - MOST_LISTED} more`] : []),
];
