import { isAncestor } from './branches.ts';
import type { Change } from './diff.ts';
import { gitIdentity, type Identity } from './identity.ts';
import { askGit, git } from './run.ts';
import { changesBetween } from './trees.ts';

/** `startSha` is where the unit's branch was cut, and `baseSha` is where BASE stands now. */
export type Claim = {
  startSha: string;
  head: string;
  baseSha: string;
  /** Heads that others pushed to the unit's pull request. Their commits keep their own authors. */
  others?: string[];
};

export type Commit = { sha: string; author: Identity; subject: string; isMerge: boolean };

export type Evidence = {
  descends: boolean;
  /** The newest commit of BASE that the work includes: the start, unless BASE was merged in since. */
  standsOn: string;
  /** The unit's own commits, oldest first. None if BASE already contains the head. */
  commits: Commit[];
  /** What differs between `standsOn` and the head. With none, the unit changes nothing of its own. */
  files: Change[];
  /** As `Name <email>`. */
  foreignAuthors: string[];
};

/** What git says of a builder's claim. `identity` defaults to the repository's. */
export async function claimEvidence(root: string, claim: Claim, identity?: Identity): Promise<Evidence> {
  const { startSha, head, baseSha } = claim;
  const [mergeBase, commits, own] = await Promise.all([
    askGit(root, ['merge-base', '--', head, startSha, baseSha]),
    ownCommits(root, claim),
    identity ?? gitIdentity(root),
  ]);
  const standsOn = mergeBase ?? startSha;
  const foreign = (claim.others?.length ? await ownCommits(root, claim, claim.others) : commits)
    .map(({ author }) => author)
    .filter(({ name, email }) => name !== own.name || email.toLowerCase() !== own.email.toLowerCase());
  return {
    descends: mergeBase === startSha || (await isAncestor(root, startSha, head)),
    standsOn,
    commits,
    files: await changesBetween(root, standsOn, head),
    foreignAuthors: [...new Set(foreign.map(({ name, email }) => `${name} <${email}>`))],
  };
}

async function ownCommits(
  root: string,
  { startSha, head, baseSha }: Claim,
  but: string[] = [],
): Promise<Commit[]> {
  const flags = ['--topo-order', '--reverse', '--encoding=UTF-8', '--format=%H%x00%P%x00%an%x00%ae%x00%s'];
  const range = ['--end-of-options', head, ...[startSha, baseSha, ...but].map((sha) => `^${sha}`), '--'];
  const lines = (await git(root, ['rev-list', ...flags, ...range])).split('\n');
  return lines
    .filter((line) => line.includes('\0'))
    .map((line) => {
      const [sha = '', parents = '', name = '', email = '', subject = ''] = line.split('\0');
      return { sha, author: { name, email }, subject, isMerge: parents.includes(' ') };
    });
}
