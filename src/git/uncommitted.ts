import { accessSync, constants, existsSync, lstatSync } from 'node:fs';
import { copyFile, mkdir, rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withoutLocalAttributes } from './attributes.ts';
import { isDependency } from './dependencies.ts';
import { gitDirPointer, readLine } from './layout.ts';
import { NO_HOOKS } from './no-hooks.ts';
import { git, nulSeparated } from './run.ts';
import { asSetupLeft, readSetupRecord } from './setup-record.ts';
import { inTemporaryFolder } from './temporary.ts';
import { configEnv } from './variables.ts';

type Env = NodeJS.ProcessEnv;

/** A checkout's files as a tree, which git can read only with `env`. `leftOut` are changed files that are not in it. */
export type Snapshot = { tree: string; env: Env; leftOut: string[] };

const MOST_FILE_BYTES = 8 * 1024 * 1024;
const MOST_UNTRACKED = 1000;
const TIMEOUT_MS = 30_000;

const SETTINGS = {
  'core.splitIndex': 'false',
  'core.sparseCheckout': 'false',
  'core.untrackedCache': 'false',
  'core.safecrlf': 'false',
  'core.looseCompression': '0',
};

/** The commits that a checkout's files come from: its HEAD, and what it is in the middle of merging. */
export async function tipsOf(checkout: string): Promise<string[]> {
  const gitDir = gitDirPointer(checkout);
  // With no index, git is still filling it.
  if (!gitDir || !existsSync(join(gitDir, 'index'))) return [];
  const head = await git(checkout, ['rev-parse', '--verify', 'HEAD'], { timeoutMs: TIMEOUT_MS });
  return [head, ...(readLine(join(gitDir, 'MERGE_HEAD'))?.match(/^[0-9a-f]{40,}$/gm) ?? [])];
}

/**
 * Reads a checkout that someone is working in. The index and the objects are temporary ones, so no lock is taken and
 * nothing is left. No filter, hook or monitor runs, and no git in a submodule, as it would for `status` or `add`.
 */
export function withSnapshot<Result>(
  commonDir: string,
  { checkout, head }: { checkout: string; head: string },
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const read = (plain: Env): Promise<Result> =>
    inTemporaryFolder(async (folder) => {
      const [index, objects] = [join(folder, 'index'), join(folder, 'objects')];
      await mkdir(join(objects, 'info'), { recursive: true });
      await writeFile(join(objects, 'info', 'alternates'), `${join(commonDir, 'objects')}\n`);
      const own = { GIT_WORK_TREE: checkout, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: objects };
      const env = { ...plain, ...configEnv(plain, SETTINGS), ...own, GIT_DIR: commonDir };
      const run: Run = (args, paths) =>
        git(checkout, [...NO_HOOKS, ...args], { env, input: paths?.join('\0'), timeoutMs: TIMEOUT_MS });
      const take = async (): Promise<Snapshot> => {
        const leftOut = await stageAll(run, checkout, join(commonDir, 'info', 'exclude'));
        return { tree: await run(['write-tree', '--missing-ok']), env, leftOut };
      };
      // Its own index spares reading every file. One that is split cannot be used from elsewhere.
      const snapshot = await copyIndex(checkout, index)
        .then(take)
        .catch(async () => {
          await rm(index, { force: true });
          await run(['read-tree', '--no-recurse-submodules', head]);
          return take();
        });
      return work(snapshot);
    });
  return withoutLocalAttributes(commonDir, read, '* -filter !diff\n');
}

type Run = (args: string[], paths?: string[]) => Promise<string>;

/** Git rereads the files that are as new as their index, so the copy must not be newer. */
async function copyIndex(checkout: string, to: string): Promise<void> {
  const from = join(gitDirPointer(checkout) ?? checkout, 'index');
  const found = lstatSync(from);
  if (!found.isFile()) throw new Error(`${from} is no file.`);
  await copyFile(from, to);
  await utimes(to, found.atime, Math.floor(found.mtimeMs / 1000));
}

/** Returns what it left out. What `setup` made or rewrote is nobody's work, and is passed over in silence. */
async function stageAll(run: Run, checkout: string, exclude: string): Promise<string[]> {
  const ignores = ['--exclude-standard', ...(existsSync(exclude) ? [`--exclude-from=${exclude}`] : [])];
  const [tracked, others] = await Promise.all([
    run(['diff-files', '--name-status', '-z', '--ignore-submodules=dirty']),
    run(['ls-files', '--others', '-z', ...ignores]),
  ]);
  const setup = readSetupRecord(checkout);
  const rewritten = new Set(asSetupLeft(checkout, setup));
  const isSetups = (path: string): boolean =>
    setup.made.some((made) => (made.endsWith('/') ? path.startsWith(made) : path === made));

  const [deleted, changed] = [new Set<string>(), new Set<string>()];
  for (const [, status, path = ''] of tracked.matchAll(/(\w)\0([^\0]+)\0/g))
    if (!rewritten.has(path)) (status === 'D' ? deleted : changed).add(path);
  const untracked = nulSeparated(others).filter((path) => !isSetups(path) && !isDependency(checkout, path));
  const wanted = [...changed, ...untracked.slice(0, MOST_UNTRACKED)].filter((path) => !deleted.has(path));
  const unfit = new Set(wanted.filter((path) => !isFit(checkout, path)));

  if (deleted.size > 0) await run(['update-index', '--force-remove', '-z', '--stdin'], [...deleted]);
  const fit = wanted.filter((path) => !unfit.has(path));
  if (fit.length > 0) await run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], fit);
  return [...unfit, ...untracked.slice(MOST_UNTRACKED)];
}

/** Git names a repository inside the checkout with a slash. A folder without one is a submodule. */
function isFit(checkout: string, path: string): boolean {
  try {
    const found = lstatSync(join(checkout, path), { throwIfNoEntry: false });
    if (!found?.isFile())
      return !found || found.isSymbolicLink() || (found.isDirectory() && !path.endsWith('/'));
    accessSync(join(checkout, path), constants.R_OK);
    return found.size <= MOST_FILE_BYTES;
  } catch {
    return false;
  }
}
