import { underAttributesOf } from './attributes.ts';
import { askGit, git, gitFailure, nulSeparated, tryGit } from './run.ts';

export type DiffRequest = {
  from: string;
  to: string;
  /** Show only what `to` changed since it parted from `from`, as `from...to` does. */
  mergeBase?: boolean;
  /** Pathspecs. */
  paths?: string[];
  maxBytes?: number;
  signal?: AbortSignal;
};

export type DiffFile = {
  path: string;
  renamedFrom: string | null;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  /** Lines; `null` for a binary file. */
  added: number | null;
  removed: number | null;
};

/** `cut` says that the text stops early, at the end of a line. `fileCount` counts unlisted files too. */
export type Diff = { text: string; cut: boolean; files: DiffFile[]; fileCount: number };

/** A file's mode and object, both zeros where there is none. */
export type Entry = { path: string; mode: string; blob: string };

/** A file after a change, and what it was before. */
export type Change = Entry & { before: Entry };

const MAX_BYTES = 4 * 1024 * 1024;
const MAX_FILES = 5000;
const STATUSES: Record<string, DiffFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

// Plumbing reads hardly any of the user's diff settings; these pin the rest.
const DIFF_TREE = [
  ...['-c', 'core.quotePath=false', '-c', 'diff.suppressBlankEmpty=false', '-c', 'diff.renameLimit=1000'],
  ...['diff-tree', '-r', '--ignore-submodules=none'],
];

/** The text is raw: it may hold anything that the files do, escape sequences included. */
export async function diffBetween(root: string, request: DiffRequest): Promise<Diff> {
  const { to, maxBytes = MAX_BYTES, signal } = request;
  const parted = request.mergeBase ? await askGit(root, ['merge-base', '--', request.from, to]) : null;
  const range = [
    '--find-renames',
    '--end-of-options',
    parted ?? request.from,
    to,
    '--',
    ...(request.paths ?? []),
  ];
  // Neither the work itself nor the user's checkout may mark a file as one that has no diff.
  const [patch, listing] = await underAttributesOf(root, parted ?? request.from, ({ cwd, env }) =>
    Promise.all([
      tryGit(cwd, [...DIFF_TREE, '--patch', ...range], { signal, env, cutAtBytes: maxBytes }),
      git(cwd, [...DIFF_TREE, '--raw', '--numstat', '-z', ...range], { signal, env }),
    ]),
  );
  if (patch.status !== 0) throw gitFailure(DIFF_TREE, patch);
  const files = parseListing(listing);
  return {
    text: patch.cut ? patch.stdout.slice(0, patch.stdout.lastIndexOf('\n') + 1) : patch.stdout,
    cut: patch.cut,
    files: files.slice(0, MAX_FILES),
    fileCount: files.length,
  };
}

export const exists = ({ mode }: Entry): boolean => Number(mode) !== 0;

/** Every file that differs; with a pattern, in a line that matches it. A rename is a deletion and an addition. */
export async function changedFiles(
  root: string,
  from: string,
  to: string,
  pattern?: string,
): Promise<Change[]> {
  const only = pattern ? ['--text', `-G${pattern}`] : [];
  const raw = await git(root, [...DIFF_TREE, '--raw', '-z', ...only, '--end-of-options', from, to, '--']);
  return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)].map(
    ([, oldMode = '', mode = '', oldBlob = '', blob = '', path = '']) => ({
      path,
      mode,
      blob,
      before: { path, mode: oldMode, blob: oldBlob },
    }),
  );
}

/** A file's text at a commit, up to `maxBytes`, or `null` if the commit has no such file. */
export async function fileAt(
  root: string,
  sha: string,
  path: string,
  maxBytes = MAX_BYTES,
): Promise<string | null> {
  const args = ['cat-file', 'blob', '--', `${sha}:${path}`];
  const { status, stdout } = await tryGit(root, args, { cutAtBytes: maxBytes });
  if (status === 0) return stdout;
  // A commit that is missing is an error, not a file that is absent.
  await git(root, ['cat-file', '-e', '--', `${sha}^{commit}`]);
  return null;
}

/** Git lists each file twice, in one order: first with its status, then with its line counts. */
function parseListing(listing: string): DiffFile[] {
  const fields = nulSeparated(listing).reverse();
  const next = (): string => fields.pop() ?? '';
  const named: Omit<DiffFile, 'added' | 'removed'>[] = [];
  while (fields.at(-1)?.startsWith(':')) {
    const status = STATUSES[next().split(' ')[4]?.[0] ?? ''] ?? 'modified';
    const renamedFrom = status === 'renamed' ? next() : null;
    named.push({ path: next(), renamedFrom, status });
  }
  return named.map((file) => {
    const [added = null, removed = null] = next()
      .split('\t', 2)
      .map((count) => (count === '-' ? null : Number(count)));
    if (file.renamedFrom !== null) fields.length -= 2;
    return { ...file, added, removed };
  });
}
