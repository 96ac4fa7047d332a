import { existsSync, lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit } from './run.ts';

/** Git writes a file anew, and in less than this. */
const WRITING_MS = 50;

/**
 * Whether it was git that last wrote a file of a checkout: by a switch, a merge, a stash or the like. Then git had
 * that content before the file did, and has written its index since.
 */
export async function wasWrittenByGit(root: string, path: string): Promise<boolean> {
  const file = statSync(join(root, path), { throwIfNoEntry: false });
  if (!file || (file.birthtimeMs > 0 && file.mtimeMs - file.birthtimeMs > WRITING_MS)) return false;
  const ask = async (...args: string[]) => (await tryGit(root, args)).stdout.trim();
  const names = await blobNames(root, path);
  const held = await Promise.all(names.map((name) => tryGit(root, ['cat-file', '-e', name])));
  const blob = names[held.findIndex(({ status }) => status === 0)];
  if (!blob) return false;

  const places = ['index', `objects/${blob.slice(0, 2)}/${blob.slice(2)}`].flatMap((name) => [
    '--git-path',
    name,
  ]);
  const [index = '', loose = ''] = (await ask('rev-parse', '--path-format=absolute', ...places)).split('\n');
  const writtenAt = (name: string) => statSync(name, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (
    writtenAt(loose) <= file.mtimeMs && (existsSync(`${index}.lock`) || writtenAt(index) >= file.mtimeMs)
  );
}

/** Git may hold a file as it is, or with its line ends changed, whatever its settings say now. */
const blobNames = (root: string, path: string): Promise<string[]> =>
  Promise.all(
    [[], ['--no-filters']].map(async (how) =>
      (await tryGit(root, ['hash-object', ...how, '--', path])).stdout.trim(),
    ),
  );

/** Who last committed a file that is as it was committed, unless that was the user. */
export async function otherAuthorOf(
  root: string,
  path: string,
  env: NodeJS.ProcessEnv,
): Promise<string | null> {
  const ask = async (...args: string[]) => (await tryGit(root, args, { env })).stdout.trim();
  const [committed, saved, last, user] = await Promise.all([
    ask('rev-parse', '--verify', '--quiet', `HEAD:${path}`),
    // A committed link counts by where it points from, not by what lies there.
    lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink() ? null : blobNames(root, path),
    ask('log', '-1', '--no-show-signature', '--no-mailmap', '--format=%an%x00%ae', 'HEAD', '--', path),
    ask('var', 'GIT_AUTHOR_IDENT'),
  ]);
  const [name, email = ''] = last.split('\0');
  const isOwn = email !== '' && user.toLowerCase().includes(`<${email.toLowerCase()}>`);
  return !committed || (saved !== null && !saved.includes(committed)) || isOwn ? null : `${name} <${email}>`;
}
