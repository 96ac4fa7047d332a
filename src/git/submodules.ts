import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { failed } from '../core/problem.ts';
import { oneLine, shortSha } from '../core/text.ts';
import { findCommit } from './branches.ts';
import { type Checkout, fill, isUnfilled } from './checkout.ts';
import { gitDirPointer, isFolder, isVacant, linkedGitDirs, readLine } from './layout.ts';
import { dropStaleLocks } from './locks.ts';
import type { Repository } from './repository.ts';
import { askGit, git, nulSeparated, tryGit } from './run.ts';
import type { GitOptions } from './spawn.ts';

/** In a submodule that we cloned: the commit that it began at, which therefore exists elsewhere. */
export const GIVEN_REF = 'refs/panefleet/given';

/** What calls the work off, and the git variables of whoever asked for it. */
type Asker = Pick<GitOptions, 'signal' | 'env'>;
type Gitlink = { name: string; path: string; sha: string };
/** A place relative to any checkout of the repository, and to that checkout's git folder. */
type Place = { inTree: string; inGitDir: string };

/**
 * Checks out the submodules that a checkout lacks, nested ones too, and returns a warning for each that
 * nobody can supply. They come from the user's checkout where possible: that needs no network. A commit
 * that a worker made and has not pushed comes from that worker's worktree.
 */
export async function ensureSubmodules(
  repo: Repository,
  top: Checkout,
  asker: Asker,
  parent: Place = { inTree: '', inGitDir: '' },
): Promise<string[]> {
  const warnings: string[] = [];
  const parentPath = join(top.path, parent.inTree);
  for (const { name, path, sha } of await gitlinks(parentPath)) {
    const place = { inTree: join(parent.inTree, path), inGitDir: join(parent.inGitDir, 'modules', name) };
    const own = { path: join(top.path, place.inTree), gitDir: join(top.gitDir, place.inGitDir) };
    if (isFolder(join(own.path, '.git'))) continue;

    if (existsSync(own.gitDir) || (await cloneNearby(repo, place, own.gitDir, sha, asker))) {
      await attach(own, asker);
    } else {
      // Not --init, which would write to the config that the user's checkout shares.
      const args = ['-c', 'submodule.active=.', 'submodule', '--quiet', 'update', '--', `:(literal)${path}`];
      const { status, stderr } = await tryGit(parentPath, args, asker);
      if (status !== 0) {
        warnings.push(`Submodule ${place.inTree} is left empty: ${oneLine(stderr, 300)}`);
        // A clone that lacks the commit would later pass for a finished one.
        if (isVacant(own.path)) for (const made of [own.gitDir, join(own.path, '.git')]) remove(made);
        continue;
      }
    }
    warnings.push(...(await ensureSubmodules(repo, top, asker, place)));
  }
  return warnings;
}

async function gitlinks(checkout: string): Promise<Gitlink[]> {
  if (!existsSync(join(checkout, '.gitmodules'))) return [];
  const query = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const names = new Map<string, string>();
  // A .gitmodules with conflict markers lists nothing, and is the worker's to mend.
  for (const entry of nulSeparated((await tryGit(checkout, query)).stdout)) {
    const [, name, path] = /^submodule\.(.+)\.path\n(.+)$/.exec(entry) ?? [];
    // Like git, pass over a name that would lead out of the git folder.
    if (name && path && !name.split('/').includes('..')) names.set(path, name);
  }
  if (names.size === 0) return [];
  const staged = await git(checkout, ['--literal-pathspecs', 'ls-files', '-s', '-z', '--', ...names.keys()]);
  return nulSeparated(staged).flatMap((entry) => {
    const [, sha, path = ''] = /^160000 (\w+) 0\t(.+)$/.exec(entry) ?? [];
    const name = names.get(path);
    return sha && name ? [{ name, path, sha }] : [];
  });
}

/** False if there is no copy of the submodule on this machine. The git folder appears whole or not at all. */
async function cloneNearby(
  repo: Repository,
  place: Place,
  gitDir: string,
  sha: string,
  asker: Asker,
): Promise<boolean> {
  const source = usersCopy(repo, place) ?? holdersOf(repo, place, sha)[0];
  if (!source) return false;
  const draft = `${gitDir}~draft`;
  remove(draft);
  await git(repo.root, ['clone', '--quiet', '--no-checkout', '--origin=origin', '--', source, draft], asker);
  const url = await askGit(draft, ['config', '--file', join(source, 'config'), 'remote.origin.url']);
  if (url) await git(draft, ['config', '--', 'remote.origin.url', url]);

  if (
    !(await findCommit(draft, sha)) &&
    !(await fetchFromAny(draft, sha, [source, ...holdersOf(repo, place, sha), 'origin'], asker))
  ) {
    remove(draft);
    throw failed(
      `Submodule ${place.inTree} needs commit ${shortSha(sha)}, which is in no checkout here and could not be fetched. Fetch it in ${join(repo.root, place.inTree)}, then try again.`,
    );
  }
  await git(draft, ['update-ref', '--no-deref', '--stdin'], {
    input: `update HEAD ${sha}\nupdate ${GIVEN_REF} ${sha}\n`,
  });
  renameSync(join(draft, '.git'), gitDir);
  remove(draft);
  return true;
}

async function fetchFromAny(cwd: string, sha: string, sources: string[], asker: Asker): Promise<boolean> {
  for (const source of sources) {
    const args = ['-c', 'protocol.version=2', 'fetch', '--quiet', '--no-tags', '--', source, sha];
    if ((await tryGit(cwd, args, asker)).status === 0) return true;
  }
  return false;
}

function usersCopy(repo: Repository, { inTree, inGitDir }: Place): string | undefined {
  const checkout = join(repo.root, inTree);
  const places = [gitDirPointer(checkout) ?? join(checkout, '.git'), join(repo.commonDir, inGitDir)];
  return places.find((gitDir) => existsSync(join(gitDir, 'HEAD')));
}

/** Other worktrees' copies of the submodule, less those whose log shows that they never had the commit. */
function holdersOf(repo: Repository, { inTree, inGitDir }: Place, sha: string): string[] {
  return linkedGitDirs(repo)
    .flatMap((gitDir) => [
      join(gitDir, inGitDir),
      join(dirname(readLine(join(gitDir, 'gitdir')) ?? gitDir), inTree, '.git'),
    ])
    .filter((gitDir) => existsSync(join(gitDir, 'HEAD')))
    .filter((gitDir) => readLine(join(gitDir, 'logs', 'HEAD'))?.includes(sha) ?? true);
}

/** Joins a submodule's folder to its git folder: at first, after a move, and after the folder was deleted. */
async function attach(submodule: Checkout, asker: Asker): Promise<void> {
  const { path, gitDir } = submodule;
  if (gitDirPointer(path) !== gitDir) {
    mkdirSync(path, { recursive: true });
    // Git's own way back to the folder is a relative path, which a move breaks. The .git file is enough.
    await tryGit('/', ['config', '--file', join(gitDir, 'config'), '--unset', 'core.worktree']);
    writeFileSync(join(path, '.git'), `gitdir: ${gitDir}\n`);
  }
  if (isUnfilled(submodule)) await fill(submodule, asker.signal, asker.env);
  dropStaleLocks(gitDir);
}

const remove = (path: string): void => rmSync(path, { recursive: true, force: true });
