import { cpSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Access, type PathRule, settleRules } from '../core/sandbox/policy.ts';
import type { Adjustments } from '../core/sandbox/settings.ts';
import type { Env } from '../core/words.ts';
import { pathsIn } from '../files/if-there.ts';
import { gitDirPointer, isFolder, linkedGitDirs, recordedCheckout, usesReftable } from '../git/layout.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { packageCaches } from './caches.ts';
import { hiddenPaths } from './hidden.ts';
import { userFolders } from './home.ts';
import { IS_MAC } from './wrap.ts';

/** Whose sandbox it is. `write` and `read` are what it gets of the fleet's own folder. */
export type Place = {
  checkout: string;
  commits: boolean;
  fetches?: boolean;
  write: string[];
  read: string[];
};

/** Not the branch's own folder under refs/heads: the user's `git gc` may remove that in mid-attempt. */
const FOR_COMMITS = ['objects', 'refs/heads', 'logs/refs/heads', 'reftable', 'lfs', 'rr-cache'];
const LASTING = /\/(config|config\.worktree|HEAD|index|packed-refs|shallow)$/;
const PASSING = /\/(rebase-\w+|sequencer|\.\w+)$/;
/** They tell git outside the sandbox which config to obey. */
const POINTERS = ['commondir', 'gitdir', 'config.worktree'];

/** The one policy for files, as it applies to a checkout now. */
export function rulesFor(paths: FleetPaths, place: Place, asked: Adjustments, env: Env): PathRule[] {
  const { root, commonDir } = paths;
  const { checkout, commits } = place;
  const { home } = userFolders(env);
  const gitDir = gitDirPointer(checkout);
  const given = (list: string[]) => configuredPaths(list, root, env);
  const caches = packageCaches(env, root).filter((path) => !`${path}/`.startsWith(`${root}/`));
  // What does not exist cannot be opened by a rule, nor be made from inside.
  for (const path of [...caches, ...given(asked.write)]) makeIfMissing(path);

  return settleRules([
    // These need a rule where they lie in the temp folder, or in one that the user has opened.
    ...existing('read', [home]),
    ...existing('write', [...tempFolders(env), ...caches]),
    ...existing('read', [
      root,
      paths.main,
      commonDir,
      dirname(paths.checkouts('run')),
      ...ownWorktrees(paths),
    ]),
    ...forLargeFiles(commonDir, place),
    ...(commits ? forCommits(paths) : []),
    ...(place.fetches ? forFetches(paths) : []),
    ...(gitDir ? ownHooks(commonDir, gitDir) : []),
    ...existing('hide', [...hiddenPaths(env, root), paths.state, paths.sockets]),
    ...existing('write', [checkout, ...place.write, ...(gitDir ? [gitDir] : [])]),
    ...existing('read', [join(checkout, '.git'), ...POINTERS.map((name) => join(gitDir ?? commonDir, name))]),
    ...existing('read', [...place.read, paths.programs, ...given(asked.read)]),
    ...existing('write', given(asked.write)),
    ...existing('hide', given(asked.hide)),
  ]);
}

export const configuredPaths = (list: string[], root: string, env: Env): string[] =>
  list.map((path) =>
    resolve(
      root,
      path.replace(/^~(?=\/|$)/, () => userFolders(env).home),
    ),
  );

/**
 * Git locks packed-refs to delete any ref, as it does to end a rebase or a cherry-pick. A mount cannot open a
 * file that is yet to be made, so on Linux the folder is open, and what lasts in it is closed.
 */
function forCommits(paths: FleetPaths): PathRule[] {
  const { commonDir } = paths;
  const open = existing(
    'write',
    FOR_COMMITS.map((name) => join(commonDir, name)),
  );
  if (usesReftable(paths)) return open;
  if (IS_MAC) return [...open, { path: join(commonDir, 'packed-refs.lock'), access: 'write' }];
  makeIfMissing(join(commonDir, 'info'));
  const lasting = pathsIn(commonDir).filter((path) =>
    isFolder(path) ? !PASSING.test(path) : LASTING.test(path),
  );
  return [...existing('write', [commonDir]), ...existing('read', lasting), ...open];
}

/** Not for agents, who reach no remote, and whose `git remote remove` no hook would see. */
function forFetches(paths: FleetPaths): PathRule[] {
  const refs = usesReftable(paths) ? ['reftable'] : ['refs/remotes', 'logs/refs/remotes', 'refs/tags'];
  const folders = ['objects', ...refs].map((name) => join(paths.commonDir, name));
  for (const folder of folders) makeIfMissing(folder);
  return existing('write', folders);
}

/** Git LFS writes a temporary file even to tell whether a file has changed. */
function forLargeFiles(commonDir: string, { fetches }: Place): PathRule[] {
  const store = join(commonDir, 'lfs');
  if (!isFolder(store)) return [];
  makeIfMissing(join(store, 'tmp'));
  return existing('write', [fetches ? store : join(store, 'tmp')]);
}

/** An install often writes hooks, and those of work that nobody has reviewed must not become the user's. */
function ownHooks(commonDir: string, gitDir: string): PathRule[] {
  const standIn = join(gitDir, 'panefleet-hooks');
  makeIfMissing(join(commonDir, 'hooks'));
  return existing('read', [join(commonDir, 'hooks')]).map((rule) => {
    rmSync(standIn, { recursive: true, force: true });
    cpSync(rule.path, standIn, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (file) => !file.endsWith('.sample'),
    });
    return { ...rule, standIn };
  });
}

/** For the repository's own programs, where they have only to answer a question. */
export const hidingRules = (root: string, env: Env): PathRule[] =>
  settleRules(existing('hide', hiddenPaths(env, root)));

function tempFolders({ TMPDIR = '' }: Env): string[] {
  // macOS keeps a user's temp folder, T, beside the one for caches, C.
  const beside = /^(\/private)?\/var\/folders\/.*\/T\/?$/.test(TMPDIR) ? [dirname(TMPDIR)] : [];
  return ['/tmp', tmpdir(), ...(TMPDIR.startsWith('/') ? [TMPDIR] : []), ...beside];
}

/** The user's other checkouts. The fleet's are covered by their folder. */
const ownWorktrees = (paths: FleetPaths): string[] =>
  linkedGitDirs(paths)
    .flatMap((gitDir) => recordedCheckout(gitDir) ?? [])
    .filter((path) => !path.startsWith(`${dirname(paths.checkouts('run'))}/`));

const existing = (access: Access, paths: string[]): PathRule[] =>
  paths.flatMap((path) => {
    try {
      return [{ path: realpathSync.native(path), access }];
    } catch {
      return [];
    }
  });

function makeIfMissing(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch {
    // It is a file, or the user could not write there either.
  }
}
