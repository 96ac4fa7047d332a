import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { startAwakeClock } from '../../checks/awake-clock.ts';
import { failed } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { requirePrivate } from '../../protocol/server-record.ts';
import type { RemoteOptions } from '../interface.ts';
import type { Terms } from '../requests.ts';
import { GREETING, readLineFrom } from '../wire.ts';
import { placeOn } from './place.ts';

const PROGRAMS = ['launch.cjs', 'host.cjs', 'host.cjs.map', 'worker.cjs', 'gate.cjs', 'prices.cjs'];
const PATIENCE_MS = 120_000;

/**
 * Finds a Node that is new enough, on the session's PATH or else on that of a login, and runs its first argument.
 * It passes through the user's own shell, whichever that is, so it is one line with no backslash and no `!`.
 */
const FIND_NODE = [
  'try() { IFS=:; for dir in $path; do [ -x "$dir/node" ] && found=$("$dir/node" -v </dev/null) || continue',
  'case $found in v?.*|v1?.*|v20.?.*|v20.1[0-8].*) old=$found ;;' +
    ' *) exec "$dir/node" -e "eval(Buffer.from(process.argv[1], /base64/.source).toString())" "$@" ;; esac',
  'done; }',
  'path=$PATH; try "$@"',
  'path=$("$SHELL" -i -l -c "printenv PATH" </dev/null 2>/dev/null | tail -n 1); try "$@"',
  `echo; echo ${GREETING} lacks-node $old`,
].join('; ');

export type Dialled = { child: ChildProcessWithoutNullStreams; ended: Promise<string>; hangUp(): void };

/** Starts the host's side, installing it first if need be. `ended` gives the last words of the command that reached it. */
export async function dial(
  options: Pick<RemoteOptions, 'paths' | 'name' | 'reach' | 'bundles'>,
  terms: Terms | 'examine',
  signal: AbortSignal,
): Promise<Dialled> {
  const { paths, name, reach, bundles = import.meta.dirname } = options;
  requirePrivate(paths.sockets);
  const build = buildIn(bundles);
  const place = reach.folder ?? placeOn(paths, name);
  const remote = [
    'sh',
    '-c',
    FIND_NODE,
    'panefleet',
    build.start,
    place,
    build.id,
    ...(terms === 'examine' ? [terms] : ['link', JSON.stringify(terms)]),
  ];
  const [program, ...args] = reach.argv(remote, { holds: terms !== 'examine' });
  // In a session of its own it has no terminal to ask on, and can be ended with its proxy command.
  const child = spawn(program, args, { env: reach.env(), cwd: paths.root, detached: true });
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    said = (said + text).slice(-4000);
  });
  child.stdin.on('error', () => {});
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(`${program} cannot be run: ${error.message}`));
    child.on('close', () => resolve(lastWords(said) || 'the connection was closed'));
    child.on('exit', () => setTimeout(hangUp, 1000).unref());
  });
  function hangUp(): void {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  }
  signal.addEventListener('abort', hangUp);
  void ended.then(() => signal.removeEventListener('abort', hangUp));
  const stopClock = startAwakeClock(PATIENCE_MS, () => {
    said = `it did not answer within ${PATIENCE_MS / 1000} s`;
    hangUp();
  });
  try {
    for (;;) {
      const line = await readLineFrom(child.stdout);
      if (line === null) throw failed(await ended);
      const [, word, rest = ''] = new RegExp(`^${GREETING} (\\S+) ?(.*)`).exec(line) ?? [];
      if (word === 'ready') return { child, ended, hangUp };
      if (word === 'wants') child.stdin.write(`${await build.packed()}\n`);
      if (word === 'refuses') throw failed(String(JSON.parse(rest)));
      if (word === 'lacks-node')
        throw failed(
          `${rest ? `its Node is ${rest}` : 'it has no Node on its PATH'}. Install Node 20.19 or newer there`,
        );
    }
  } catch (error) {
    hangUp();
    throw error;
  } finally {
    stopClock();
  }
}

const lastWords = (said: string): string => oneLine(said.trim().split('\n').slice(-2).join(' '), 400);

const builds = new Map<string, { id: string; start: string; packed(): Promise<string> }>();

function buildIn(folder: string) {
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
  const all = (): string => JSON.stringify(Object.fromEntries(PROGRAMS.map((name) => [name, read(name)])));
  const build = builds.get(folder) ?? {
    id: createHash('sha256').update(all()).digest('hex').slice(0, 16),
    start: Buffer.from(read('host-start.cjs')).toString('base64'),
    packed: async () => (await promisify(gzip)(all())).toString('base64'),
  };
  builds.set(folder, build);
  return build;
}
