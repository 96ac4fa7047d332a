import { join } from 'node:path';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { failed } from '../core/problem.ts';
import { listRefs } from './branches.ts';
import { readLine } from './layout.ts';
import { git } from './run.ts';

/** What the receiver has: these commits and their history, but none behind the `shallow` ones. */
export type Held = { commits: string[]; shallow: string[] };

/** A first pack holds all of the history, and may go over a slow line. One that stalls is ended by its link. */
const TIMEOUT_MS = 12 * 60 * 60_000;
const HEADER_BYTES = 12;
/** As in git's own fetch: a pack of fewer objects is not worth a file that every later command opens. */
const FEWEST_PACKED = 100;

/** Writes the objects that lead from what the receiver has to these commits. */
export async function writePack(
  cwd: string,
  { wanted, held, into, signal }: { wanted: string[]; held: Held; into: Writable; signal?: AbortSignal },
): Promise<void> {
  const lines = [
    ...held.shallow.map((sha) => `--shallow ${sha}`),
    ...wanted,
    ...(await commitsAmong(cwd, held.commits)).map((sha) => `^${sha}`),
  ];
  const args = ['pack-objects', '--revs', '--thin', '--delta-base-offset', '--stdout', '--quiet'];
  await git(cwd, args, { input: `${lines.join('\n')}\n`, into, signal, timeoutMs: TIMEOUT_MS });
}

/** With `strict`, it refuses an object that is malformed, or that points at one which is not here. */
export async function takePack(
  cwd: string,
  source: Readable,
  { strict, signal }: { strict: boolean; signal?: AbortSignal },
): Promise<void> {
  let start = Buffer.alloc(0);
  for await (const chunk of source.iterator({ destroyOnReturn: false })) {
    start = Buffer.concat([start, chunk]);
    if (start.length >= HEADER_BYTES) break;
  }
  if (start.length < HEADER_BYTES) throw failed('no commits came');
  const input = new PassThrough();
  input.write(start);
  source.pipe(input);
  const command =
    start.readUInt32BE(8) < FEWEST_PACKED
      ? ['unpack-objects', '-q']
      : ['index-pack', '--stdin', '--fix-thin'];
  await git(cwd, [...command, ...(strict ? ['--strict'] : [])], { input, signal, timeoutMs: TIMEOUT_MS });
}

/** Those that are commits of this repository. */
export async function commitsAmong(cwd: string, shas: string[]): Promise<string[]> {
  if (shas.length === 0) return [];
  const listing = await git(cwd, ['cat-file', '--batch-check=%(objectname) %(objecttype)'], {
    input: `${shas.join('\n')}\n`,
  });
  return listing.match(/^\w+(?= commit$)/gm) ?? [];
}

export const shallowCommits = (commonDir: string): string[] =>
  readLine(join(commonDir, 'shallow'))?.match(/\w+/g) ?? [];

export type Tag = { ref: string; id: string };

/** The tags in the history of these commits. Many builds take their version from them. */
export async function tagsBehind(cwd: string, shas: string[]): Promise<Tag[]> {
  const merged = shas.map((sha) => `--merged=${sha}`);
  const tags = await listRefs(cwd, '%(refname) %(objectname)', [...merged, 'refs/tags/']);
  return [...tags].map(([ref, id]) => ({ ref, id }));
}
