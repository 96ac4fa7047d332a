import { type Place, underAttributesOf } from './attributes.ts';
import { askGit, git, gitFailure, nulSeparated, tryGit } from './run.ts';

export type DiffRequest = {
  from: string;
  to: string;
  /** Show only what `to` changed since it parted from `from`, as `from...to` does. */
  mergeBase?: boolean;
  /** The commit whose attributes count, if not `from`. */
  attributesOf?: string;
  /** Unchanged lines around each change. */
  context?: number;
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
  const from = request.mergeBase ? await partingOf(root, request.from, request.to) : request.from;
  // Neither the work itself nor the user's checkout may mark a file as one that has no diff.
  return underAttributesOf(root, request.attributesOf ?? from, (place) =>
    diffIn(place, { ...request, from }),
  );
}

/** The same, under whatever attributes git has in that place. */
export async function diffIn({ cwd, env }: Pick<Place, 'cwd' | 'env'>, request: DiffRequest): Promise<Diff> {
  const { from, to, paths = [], context = 3, maxBytes = MAX_BYTES, signal } = request;
  const range = ['--find-renames', '--end-of-options', from, to, '--', ...paths];
  const [patch, listing] = await Promise.all([
    tryGit(cwd, [...DIFF_TREE, `--unified=${context}`, ...range], { signal, env, cutAtBytes: maxBytes }),
    git(cwd, [...DIFF_TREE, '--raw', '--numstat', '-z', ...range], { signal, env }),
  ]);
  if (patch.status !== 0) throw gitFailure(DIFF_TREE, patch);
  const files = parseListing(listing);
  return {
    text: patch.cut ? patch.stdout.slice(0, patch.stdout.lastIndexOf('\n') + 1) : patch.stdout,
    cut: patch.cut,
    files: files.slice(0, MAX_FILES),
    fileCount: files.length,
  };
}

/** The last commit of `base` that the work has in it. Work that is being merged has several tips. */
export const partingOf = async (root: string, base: string, ...tips: string[]): Promise<string> =>
  (await askGit(root, ['merge-base', '--', base, ...tips])) ?? base;

/**
 * What a unit changed between two of its heads, without what a merge or a rebase brought in from `base`. The earlier
 * head is merged with the commit that the later one stands on, so a conflict shows as its markers being removed.
 */
export async function sinceHead(
  root: string,
  { base, earlier, head }: { base: string; earlier: string; head: string },
): Promise<DiffRequest> {
  const [stood, stands] = await Promise.all([partingOf(root, base, earlier), partingOf(root, base, head)]);
  const plain = { from: earlier, to: head, attributesOf: stands };
  if (stood === stands) return plain;
  const merge = ['merge-tree', '--write-tree', '--no-messages', '--end-of-options', earlier, stands];
  const { stdout } = await underAttributesOf(root, stands, ({ cwd, env }) => tryGit(cwd, merge, { env }));
  const tree = /^[0-9a-f]{40,}/.exec(stdout)?.[0];
  if (tree) return { ...plain, from: tree };

  // Before 2.38 git cannot merge without a checkout. The files that only `base` changed are then left out.
  const pathsOf = async (from: string, to: string) =>
    (await changedFiles(root, from, to)).map(({ path }) => path);
  const own = new Set([...(await pathsOf(stood, earlier)), ...(await pathsOf(stands, head))]);
  const others = (await pathsOf(stood, stands)).filter((path) => !own.has(path));
  return { ...plain, paths: others.map((path) => `:(exclude,literal)${path}`) };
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
