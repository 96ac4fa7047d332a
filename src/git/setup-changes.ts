import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { replaceFile } from '../files/replace.ts';
import { literalPattern } from './attributes.ts';
import { isDependency } from './dependencies.ts';
import { gitDirPointer, readLine } from './layout.ts';
import { askGit, git, nulSeparated } from './run.ts';
import { asSetupLeft, fingerprintOf, readSetupRecord, writeSetupRecord } from './setup-record.ts';
import { configEnv } from './variables.ts';

type Changes = { modified: string[]; untracked: string[] };

/** A folder in which setup made more files than this counts as a whole. */
const MOST_SINGLE_FILES = 200;

/**
 * Runs `setup` and records what it changed, which the clean-tree rule then leaves aside. With `restore`, tracked
 * files are put back: git can hide a change from `git add -A` only by hiding the builder's own to that file too.
 */
export async function recordingSetup<Result>(
  checkout: string,
  { restore }: { restore: boolean },
  setup: () => Promise<Result>,
): Promise<Result> {
  const before = await changesIn(checkout);
  try {
    return await setup();
  } finally {
    const after = await changesIn(checkout);
    const record = readSetupRecord(checkout);
    const rewrote = without(after.modified, before.modified).flatMap((path): [string, string][] => {
      const fingerprint = fingerprintOf(join(checkout, path));
      return fingerprint ? [[path, fingerprint]] : [];
    });
    // A setup that was killed may have begun a folder of dependencies.
    const theirs = before.untracked.filter((path) => !isDependency(checkout, path));
    writeSetupRecord(checkout, {
      ...record,
      made: [...new Set([...record.made, ...without(after.untracked, theirs)])],
      rewrote: [...new Map([...record.rewrote, ...rewrote])],
    });
    const input = rewrote.map(([path]) => `${path}\0`).join('');
    if (restore && input)
      await git(checkout, ['checkout-index', '--force', '-u', '-z', '--stdin'], { input });
  }
}

/** What to add to a worker's environment, so that its git ignores what setup made, in that checkout alone. */
export async function ignoringSetup(
  checkout: string,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const { made } = readSetupRecord(checkout);
  const gitDir = gitDirPointer(checkout);
  if (!gitDir || made.length === 0) return {};
  // Git reads one such file, so ours has to hold the rules of the one that it replaces.
  const usual = join(env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), '.config'), 'git', 'ignore');
  const named = await askGit(checkout, ['config', '--type=path', 'core.excludesFile'], { env });
  const rules = [
    readLine(resolve(checkout, named ?? usual)),
    ...made.map((path) => `/${literalPattern(path)}`),
  ];
  const [excludes, config] = [join(gitDir, 'panefleet-excludes'), join(gitDir, 'panefleet-excludes.config')];
  replaceFile(excludes, `${rules.join('\n')}\n`);
  await git(checkout, ['config', '--file', config, 'core.excludesFile', excludes]);
  return configEnv(env, { [`includeIf.gitdir:${literalPattern(gitDir)}.path`]: config });
}

/** What a builder's commits hold of setup's changes. Each is named once, since a task may call for just that. */
export async function newlyCommittedOfSetup(checkout: string, startSha: string): Promise<string[]> {
  const record = readSetupRecord(checkout);
  const suspects = without([...record.made, ...asSetupLeft(checkout, record)], record.asked);
  if (suspects.length === 0) return [];
  const among = async (...args: string[]): Promise<string[]> => {
    const listing = ['--name-only', '--no-renames', '-z', `${startSha}..HEAD`, '--', ...suspects];
    const files = nulSeparated(await git(checkout, ['--literal-pathspecs', ...args, ...listing]));
    return suspects.filter((path) =>
      files.some((file) => (path.endsWith('/') ? file.startsWith(path) : file === path)),
    );
  };
  // What came with a merge of BASE is not the builder's, and what a later commit took out again is mended.
  const [own, standing] = await Promise.all([
    among('log', '--first-parent', '--no-merges', '--no-follow', '--no-show-signature', '--format='),
    among('diff-tree', '-r'),
  ]);
  const committed = own.filter((path) => standing.includes(path));
  if (committed.length > 0) writeSetupRecord(checkout, { ...record, asked: [...record.asked, ...committed] });
  return committed;
}

async function changesIn(checkout: string): Promise<Changes> {
  const list = async (...args: string[]) =>
    nulSeparated(
      await git(checkout, ['--literal-pathspecs', 'ls-files', '-z', '--exclude-standard', ...args]),
    );
  const [modified, tops] = await Promise.all([
    list('--modified'),
    list('--others', '--directory', '--no-empty-directory'),
  ]);
  // A builder may put work of its own in a folder that setup began.
  const folders = tops.filter((path) => path.endsWith('/') && !isDependency(checkout, path));
  const files = folders.length > 0 ? await list('--others', '--', ...folders) : [];
  const untracked = tops.flatMap((top) => {
    const inside = folders.includes(top) ? files.filter((file) => file.startsWith(top)) : [top];
    return inside.length > MOST_SINGLE_FILES ? top : inside;
  });
  return { modified, untracked };
}

function without(paths: string[], others: string[]): string[] {
  const known = new Set(others);
  return paths.filter((path) => !known.has(path));
}
