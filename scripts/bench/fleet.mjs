import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSource, root } from '../build/source.mjs';
import { atCleanUp, run, scratch } from './processes.mjs';

export const CLI = join(root, 'dist/panefleet.cjs');

const client = await loadSource('src/protocol/client.ts');
export const { findFleet } = client;
const { tryConnect } = await loadSource('src/protocol/connect.ts');
const { subscribe } = await loadSource('src/protocol/subscription.ts');

Object.assign(process.env, { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' });
// None of these fleets is to enter the user's list.
const state = mkdtempSync(join(tmpdir(), 'panefleet-bench-'));
process.env.XDG_STATE_HOME = state;
process.on('exit', () => rmSync(state, { recursive: true, force: true }));
/** For what is fetched before any timing, which may need the user's own certificates. */
export const FETCHING_ENV = { ...process.env };
// These can double the time that Node takes to start, which would flatter every ratio to `node -e 0`.
delete process.env.NODE_EXTRA_CA_CERTS;
delete process.env.NODE_OPTIONS;

/** A run in a new repository. `configOf` is given a folder beside it, for the agents' own files. */
export async function startFleet({ files = 200, builders, reviewers = 1, configOf }) {
  const dir = scratch();
  const cwd = join(dir, 'repo');
  await makeRepository(cwd, files);
  writeFileSync(join(cwd, 'panefleet.json'), JSON.stringify(configOf(dir)));

  const cli = (...args) => run(process.execPath, [CLI, ...args], { cwd });
  const paths = await findFleet(cwd);
  atCleanUp(() => cli('stop').then(() => rmSync(paths.tmuxSocket, { force: true })));
  await cli('init', '--run', 'bench', '--builders', String(builders), '--reviewers', String(reviewers));
  return {
    dir,
    cwd,
    paths,
    cli,
    /** For setting up, without a process for each command. */
    command: (asked) => client.command(paths, asked),
    query: (question) => client.query(paths, question),
    connect: () => tryConnect(paths),
    subscribe: (view) => subscribe(paths, { view, problem: console.error }),
  };
}

export const unitIds = (count, prefix) =>
  Array.from({ length: count }, (_, index) => `${prefix}${String(index).padStart(4, '0')}`);

/** `more` are files at its top, with their text. */
export async function makeRepository(cwd, files, more = {}) {
  for (let file = 0; file < files; file++) {
    const folder = join(cwd, `part${Math.floor(file / 100)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${file}.txt`), `Line of file ${file}.\n`.repeat(40));
  }
  for (const [name, text] of Object.entries(more)) writeFileSync(join(cwd, name), text);
  const git = (...args) => run('git', args, { cwd });
  await git('init', '--initial-branch=main');
  await git('config', 'user.name', 'Benchmark');
  await git('config', 'user.email', 'bench@example.invalid');
  await git('add', '.');
  // So many loose files make git pack them, which must not go on beside what is timed.
  await git('-c', 'gc.autoDetach=false', 'commit', '--quiet', '--message', 'Begin');
}
