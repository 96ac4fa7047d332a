import { existsSync } from 'node:fs';
import { badInput, refused } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { linkedGitDirs, readLine, recordedCheckout, usesReftable } from './layout.ts';
import type { Repository } from './repository.ts';
import { askGit, git, gitFailure, tryGit } from './run.ts';

export const HEADS = 'refs/heads/';

/** The commit that a ref, a SHA or any other revision names. */
export async function resolveCommit(cwd: string, revision: string): Promise<string> {
  const sha = await findCommit(cwd, revision);
  if (sha) return sha;
  if (await findCommit(cwd, 'HEAD')) {
    throw badInput(`"${revision}" names no commit in this repository. Give a branch, a tag or a SHA.`);
  }
  throw badInput('This checkout has no commits yet. Make one first: git commit --allow-empty -m "Begin"');
}

export async function findCommit(cwd: string, revision: string): Promise<string | null> {
  const sha = await askGit(cwd, ['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`]);
  return sha?.startsWith('^') ? null : sha;
}

export const branchHead = (cwd: string, branch: string): Promise<string | null> =>
  findCommit(cwd, HEADS + branch);

/** Branch name to SHA, for each given branch and every branch under `<given>/`. */
export async function branchHeads(cwd: string, names: string[]): Promise<Map<string, string>> {
  if (names.length === 0) return new Map();
  return listRefs(
    cwd,
    '%(refname:lstrip=2) %(objectname)',
    names.map((name) => HEADS + name),
  );
}

/** The refs that match, each as the two words of `format`. */
export async function listRefs(
  cwd: string,
  format: string,
  patterns: string[],
): Promise<Map<string, string>> {
  const lines = await git(cwd, ['for-each-ref', `--format=${format}`, ...patterns]);
  return new Map(lines ? lines.split('\n').map((line) => line.split(' ') as [string, string]) : []);
}

/** What a remote calls its default branch; else `main`, `master` or `trunk`; else the one checked out. */
export async function defaultBranch(root: string): Promise<string> {
  const usual = ['main', 'master', 'trunk'];
  const patterns = ['refs/remotes/*/HEAD', ...usual.map((name) => HEADS + name)];
  const refs = await listRefs(root, '%(refname) %(symref:lstrip=3)', patterns);
  const name =
    refs.get('refs/remotes/origin/HEAD') ||
    [...refs.values()].find(Boolean) ||
    usual.find((branch) => refs.has(HEADS + branch)) ||
    (await askGit(root, ['symbolic-ref', '-q', 'HEAD']))?.slice(HEADS.length);
  if (name) return name;
  throw badInput('Nothing tells which branch is the default one. Check it out, then try again.');
}

/** Creates the branch at `sha` unless it exists, and returns where it stands. */
export async function ensureBranch(cwd: string, branch: string, sha: string): Promise<string> {
  const result = await tryGit(cwd, creation(branch, sha));
  if (result.status === 0) return sha;
  const head = await branchHead(cwd, branch);
  if (head) return head;
  const rival = /'refs\/heads\/(\S+)' exists; cannot create/.exec(result.stderr)?.[1];
  if (!rival) throw gitFailure(creation(branch, sha), result);
  throw refused(
    `git cannot have a branch ${branch} beside ${rival}. Choose another name, or rename ${rival}.`,
  );
}

/** False if it exists already, or cannot be made. */
export async function createBranch(cwd: string, branch: string, sha: string): Promise<boolean> {
  return (await tryGit(cwd, creation(branch, sha))).status === 0;
}

/** Unlike `git branch`, this sets up no tracking, so it never writes to the user's config. */
function creation(branch: string, sha: string): string[] {
  return ['update-ref', '-m', 'panefleet: created', '--', HEADS + branch, sha, ''];
}

/** A commit counts as its own ancestor. */
export async function isAncestor(cwd: string, ancestor: string, descendant: string): Promise<boolean> {
  return (await askGit(cwd, ['merge-base', '--is-ancestor', '--', ancestor, descendant])) !== null;
}

export async function isBranchName(cwd: string, name: string): Promise<boolean> {
  if (/^(-|HEAD$|@$)|\0/.test(name)) return false;
  return (await askGit(cwd, ['check-ref-format', HEADS + name])) !== null;
}

/** The checkout that is on the branch or is rebasing it. One whose folder is gone does not count. */
export async function checkedOutAt(repo: Repository, branch: string): Promise<string | null> {
  const ref = HEADS + branch;
  for (const gitDir of [repo.commonDir, ...linkedGitDirs(repo)]) {
    if (!holds(gitDir, ref)) continue;
    const path = gitDir === repo.commonDir ? repo.root : recordedCheckout(gitDir);
    if (path && existsSync(path)) return path;
  }
  if (!usesReftable(repo)) return null;

  const args = ['for-each-ref', '--format=%(refname) %(worktreepath)', ref];
  // Git dies on the records of a worktree that is just being added.
  const line = await serially(repo.commonDir, () => git(repo.root, args));
  const path = line.startsWith(`${ref} `) ? line.slice(ref.length + 1) : '';
  // Git names the git folder instead, where that lies outside the main checkout.
  if (path === repo.commonDir) return repo.root;
  return existsSync(path) ? path : null;
}

/** A branch that moves under a checkout leaves its files looking like the undoing of that move. */
export async function requireNotCheckedOut(repo: Repository, branch: string): Promise<void> {
  const path = await checkedOutAt(repo, branch);
  if (path) throw refused(`${branch} is checked out at ${path}. Switch to another branch there.`);
}

/** Reading the files is several times faster than asking git. With a reftable, HEAD is only a stub. */
function holds(gitDir: string, ref: string): boolean {
  const head = readLine(`${gitDir}/HEAD`);
  if (head?.startsWith('ref: ') && !head.endsWith('/.invalid')) return head === `ref: ${ref}`;
  return ['rebase-merge', 'rebase-apply'].some((state) => readLine(`${gitDir}/${state}/head-name`) === ref);
}
