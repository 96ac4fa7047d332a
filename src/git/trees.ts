import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { changedFiles, type Entry, exists } from './diff.ts';
import { commitTree } from './merge.ts';
import type { Repository } from './repository.ts';
import { despitePruning, git, nulSeparated } from './run.ts';
import { askedOnce } from './settled.ts';

const MOST_TEXT_BYTES = 32 * 1024 * 1024;
const SUBMODULE = '160000';

export const treeOf = askedOnce((root, sha: string) => git(root, ['rev-parse', `${sha}^{tree}`]));

export const changesBetween = askedOnce((root, from: string, to: string) => changedFiles(root, from, to));

/** What lies at the top of a commit. */
export async function topOf(root: string, sha: string): Promise<Entry[]> {
  const listing = await git(root, ['ls-tree', '--full-tree', '-z', sha]);
  return [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)].map(([, mode = '', blob = '', path = '']) => ({
    path,
    mode,
    blob,
  }));
}

export const filesOf = async (root: string, sha: string): Promise<string[]> =>
  nulSeparated(await git(root, ['ls-tree', '--full-tree', '-r', '--name-only', '-z', sha]));

/** Reads many files at once. Where there is no file the text is empty, and past the limit it is the object's name. */
export async function textsOf(root: string, entries: Entry[]): Promise<(entry: Entry) => string> {
  const blobs = [
    ...new Set(entries.flatMap((entry) => (exists(entry) && entry.mode !== SUBMODULE ? entry.blob : []))),
  ];
  const border = randomUUID();
  // Git calls the last line missing, and so shows whether the text before it is whole.
  const options = { input: `${[...blobs, border].join('\n')}\n`, cutAtBytes: MOST_TEXT_BYTES };
  const output = blobs.length > 0 ? await git(root, ['cat-file', `--batch=${border}`], options) : '';
  const texts = `\n${output}`.split(new RegExp(`\n${border}\\s`)).slice(1, -1);
  const byBlob = new Map(blobs.map((blob, place) => [blob, texts[place]]));
  return (entry) => (exists(entry) ? (byBlob.get(entry.blob) ?? entry.blob) : '');
}

/** A commit on no branch: `parent`, with these files in place of its own. One with a `text` gets that. */
export async function commitWith(
  repo: Repository,
  parent: string,
  entries: (Entry & { text?: string })[],
  wanted: { message: string; keepAs: string },
): Promise<string> {
  const env = { GIT_INDEX_FILE: join(repo.commonDir, `panefleet-index-${randomUUID()}`) };
  const plain = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  const commit = async () => {
    const lines: string[] = [];
    for (const { mode, blob, path, text } of entries) {
      const stored =
        text === undefined ? blob : await git(repo.root, ['hash-object', '-w', '--stdin'], { input: text });
      lines.push(`${mode} ${stored}\t${path}\0`);
    }
    await git(repo.root, [...plain, 'read-tree', '--no-recurse-submodules', '--', parent], { env });
    await git(repo.root, [...plain, 'update-index', '-z', '--index-info'], { env, input: lines.join('') });
    return commitTree(repo.root, await git(repo.root, [...plain, 'write-tree'], { env }), [parent], wanted);
  };
  return despitePruning(commit).finally(() => rmSync(env.GIT_INDEX_FILE, { force: true }));
}
