import { findCommit, HEADS } from './branches.ts';
import { fetchedAs } from './remotes.ts';
import { askGit, git } from './run.ts';

/** The remote's branch that a local one follows. `tracking` is where the user's last fetch left it. */
export type Upstream = { remote: string; ref: string; name: string; tracking: string };

/** With none configured, it is the branch of that name on `origin`, if that was ever fetched. */
export async function upstreamOf(root: string, branch: string): Promise<Upstream | null> {
  const format = '--format=%(refname)%00%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream)';
  const lines = (await git(root, ['for-each-ref', format, HEADS + branch])).split('\n');
  const [, remote, ref, tracking] =
    lines.find((line) => line.startsWith(`${HEADS}${branch}\0`))?.split('\0') ?? [];
  // A branch that was started from origin/main tracks that, and is still not it.
  if (remote && remote !== '.' && ref === HEADS + branch && tracking)
    return { remote, ref, name: `${remote}/${branch}`, tracking };
  const usual = `refs/remotes/origin/${branch}`;
  if (!(await findCommit(root, usual))) return untrackedUpstream(root, branch);
  return { remote: 'origin', ref: HEADS + branch, name: `origin/${branch}`, tracking: usual };
}

/** `git clone --bare` gives its remote no refspec, so no fetch leaves a trace, and git names no upstream. */
async function untrackedUpstream(root: string, branch: string): Promise<Upstream | null> {
  const setting = (key: string) => askGit(root, ['config', '--get', key]);
  const remote = (await setting(`branch.${branch}.remote`)) ?? 'origin';
  if (!(await setting(`remote.${remote}.url`)) || (await setting(`remote.${remote}.fetch`))) return null;
  const name = `${remote}/${branch}`;
  return { remote, ref: HEADS + branch, name, tracking: `refs/remotes/${name}` };
}

/** The branch that a revision names, locally or on a remote; `null` for a tag, a SHA or a detached HEAD. */
export async function branchNamedBy(cwd: string, revision: string): Promise<string | null> {
  const ref = await askGit(cwd, [
    'rev-parse',
    '-q',
    '--verify',
    '--symbolic-full-name',
    '--end-of-options',
    revision,
  ]);
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/.exec(ref ?? '')?.[1] ?? null;
}

/** Where a branch stands, here and on its remote as far as is known. */
export async function knownHeads(root: string, branch: string): Promise<string[]> {
  const upstream = await upstreamOf(root, branch);
  const refs = [HEADS + branch, ...(upstream ? [upstream.tracking] : [])];
  return (await Promise.all(refs.map((ref) => findCommit(root, ref)))).filter((sha) => sha !== null);
}

/** The newest commit of the branch's remote that `sha` has, as far as the user's fetches and ours show. */
export async function remoteCommitsIn(root: string, branch: string, sha: string): Promise<string | null> {
  const upstream = await upstreamOf(root, branch);
  const refs = upstream ? [upstream.tracking, fetchedAs(upstream.remote, upstream.ref)] : [];
  const heads = (await Promise.all(refs.map((ref) => findCommit(root, ref)))).filter((head) => head !== null);
  return heads.length > 0 ? askGit(root, ['merge-base', '--', sha, ...heads]) : null;
}

export type Listed = { sha: string; author: string; subject: string };

/** The commits of `heads` that `known` lack, newest first. Merges are left out: they are no work of their own. */
export async function commitsBetween(root: string, heads: string[], known: string[]): Promise<Listed[]> {
  const flags = ['--no-merges', '--topo-order', '--encoding=UTF-8', '--format=%H%x00%an%x00%s'];
  const range = ['--end-of-options', ...heads, ...known.map((sha) => `^${sha}`), '--'];
  const lines = (await git(root, ['rev-list', ...flags, ...range])).split('\n');
  return lines.flatMap((line) => {
    const [sha = '', author, subject = ''] = line.split('\0');
    return author === undefined ? [] : { sha, author, subject };
  });
}
