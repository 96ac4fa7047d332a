import { fileAt } from './diff.ts';
import { git } from './run.ts';
import { askedOnce } from './settled.ts';

const MOST_BYTES = 16_000;
const FOLDERS = ['.github/', '', 'docs/'];
const TEMPLATE = /^pull[_-]request[_-]template(\.(md|markdown|txt))?$/i;

/** The pull request template of a commit. Of a folder of them only a lone one counts, or `default.md`. */
export const pullTemplate = askedOnce(async (root, sha: string): Promise<string | null> => {
  const named = (await entriesIn(root, sha, FOLDERS)).filter(({ name }) => TEMPLATE.test(name));
  let file = named.find(({ isFolder }) => !isFolder);
  if (!file && named.length > 0) {
    const folders = named.map(({ path }) => `${path}/`);
    const files = (await entriesIn(root, sha, folders)).filter(({ isFolder }) => !isFolder);
    file =
      files.length === 1
        ? files[0]
        : files.find(({ name }) => TEMPLATE.test(name) || /^default\.md$/i.test(name));
  }
  return (file && (await fileAt(root, sha, file.path, MOST_BYTES))?.trim()) || null;
});

/** In the order of the folders. Symbolic links are left out: their text is a path. */
async function entriesIn(root: string, sha: string, folders: string[]) {
  const paths = folders.map((folder) => folder || '.');
  const listing = await git(root, ['ls-tree', '--full-tree', '-z', sha, '--', ...paths]);
  const entries = [...listing.matchAll(/(?:^|\0)(100\d+|040000) \w+ \w+\t((?:[^\0]*\/)?)([^\0/]+)/g)];
  return folders.flatMap((folder) =>
    entries
      .filter(([, , within]) => within === folder)
      .map(([, mode, , name = '']) => ({ name, path: folder + name, isFolder: mode === '040000' })),
  );
}
