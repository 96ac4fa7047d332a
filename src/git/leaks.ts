import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pin } from '../core/pin.ts';
import { MASK } from '../core/secrets/mask.ts';
import { oneLine, shortSha } from '../core/text.ts';
import { mask, secretPattern } from '../secrets/known.ts';
import { matcher } from './globs.ts';
import { git, nulSeparated, tryGit } from './run.ts';

/** `id` stays the same when the commits are made anew, and does not give the secret away. */
export type Leak = { id: string; what: string };

/** The commits of `head` that none of `known` has. `root` holds the originals of the `copy` files. */
type Range = { head: string; known: string[]; copy: string[] };

/** The `copy` files and the secrets that any of those commits holds, whether or not a later one takes them out. */
export async function leaksIn(root: string, { head, known, copy }: Range): Promise<Leak[]> {
  const border = randomUUID();
  const flags = [
    '--root',
    '-r',
    '-p',
    '--cc',
    '--text',
    '-U0',
    '--no-renames',
    `--format=${border}:%H%n%B%x00`,
    '--always',
  ];
  const commits = await git(root, ['rev-list', '--reverse', head, '--not', ...known, '--']);
  const log = commits
    ? await git(root, ['-c', 'core.quotePath=false', 'diff-tree', '--stdin', ...flags], {
        input: `${commits}\n`,
      })
    : '';
  const isCopied = matcher(copy.map((entry) => entry.replace(/[*?[\]{}()!]/g, '\\$&')));
  const copies = new Map<string, string>();
  const secrets = new Map<string, string>();

  for (const commit of log.split(`${border}:`).slice(1)) {
    // A message may quote a diff, but holds no NUL.
    const message = commit.slice(0, commit.indexOf('\0'));
    const [, ...patches] = commit.slice(message.length).split(/^diff --(?:git|cc) .*\n/m);
    const where = (place: string) => `${place}, in ${shortSha(message)}`;
    const scan = (text: string, place: string) => {
      for (const { 0: secret, index } of text.matchAll(secretPattern())) {
        if (secrets.has(secret)) continue;
        const before = mask(text.slice(text.lastIndexOf('\n', index) + 1, index)).slice(-60);
        secrets.set(secret, `${where(place)}: ${oneLine(before + MASK)}`);
      }
    };
    scan(message, 'what looks like a secret in the message');
    for (const patch of patches) {
      const path = /^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(patch)?.[1];
      if (!path) continue;
      if (isCopied(path) && !copies.has(path) && existsSync(join(root, path)))
        copies.set(path, where(`the copy file ${path}`));
      else scan(addedBy(patch), `what looks like a secret in ${path}`);
    }
  }
  return [...(await newCopies(root, copies, known)), ...(await newSecrets(root, secrets, known))];
}

/** Only a line feed ends a line of a patch. Each begins with one mark for each parent, and a hunk with one @ more. */
function addedBy(patch: string): string {
  const hunks = patch.slice(patch.indexOf('\n@@') + 1);
  const marks = hunks.indexOf(' ') - 1;
  return hunks
    .split(/\r?\n/)
    .flatMap((line) => (line.startsWith('+') ? line.slice(marks) : []))
    .join('\n');
}

/** A copied folder may hold tracked files too. */
async function newCopies(root: string, copies: Map<string, string>, known: string[]): Promise<Leak[]> {
  if (copies.size === 0) return [];
  const listings = await Promise.all(
    known.map((sha) => git(root, ['ls-tree', '-r', '--name-only', '-z', sha])),
  );
  const tracked = new Set(listings.flatMap(nulSeparated));
  return [...copies].flatMap(([path, what]) => (tracked.has(path) ? [] : { id: pin(path), what }));
}

const MOST_LOOKED_UP = 50;

/** What BASE holds already is no news, as a test's made-up key is not. */
async function newSecrets(root: string, secrets: Map<string, string>, known: string[]): Promise<Leak[]> {
  const leaks: Leak[] = [];
  for (const [secret, what] of secrets) {
    // Of a key that spans lines, the longest. Given on standard input, it is in no process's arguments.
    const input = secret.split('\n').reduce((a, b) => (b.length > a.length ? b : a));
    const isOld =
      leaks.length < MOST_LOOKED_UP &&
      (await tryGit(root, ['grep', '-qF', '-f', '-', ...known, '--'], { input })).status === 0;
    if (!isOld) leaks.push({ id: pin(`panefleet ${secret}`).slice(0, 8), what });
  }
  return leaks;
}
