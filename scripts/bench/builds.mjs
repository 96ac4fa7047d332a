import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../build/source.mjs';
import { CLI, findFleet, makeRepository } from './fleet.mjs';
import { atCleanUp, run, scratch } from './processes.mjs';

const RELEASE = '96703a5';

/** `declares` tells whether its setup can name inputs and outputs. */
export const THIS_BUILD = { name: 'This build', binary: CLI, declares: true };

/** Builds the release from this repository's history, and removes it when the benchmark ends. */
export async function buildRelease() {
  const dir = mkdtempSync(join(tmpdir(), 'panefleet-release-'));
  process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
  const archive = join(dir, 'source.tar');
  await run('git', ['archive', '-o', archive, RELEASE, 'src', 'scripts', 'package.json', 'tsconfig.json'], {
    cwd: root,
  }).catch(() => {
    throw new Error(`This clone lacks ${RELEASE}. Fetch the whole history, or pass --no-release.`);
  });
  await run('tar', ['-xf', archive], { cwd: dir });
  symlinkSync(join(root, 'node_modules'), join(dir, 'node_modules'));
  await run(process.execPath, [join(dir, 'scripts/build.mjs')]);
  return { name: RELEASE, binary: join(dir, 'dist/panefleet.cjs'), declares: false };
}

/** A run of either build in a new repository. It is driven by the command alone, since the two speak different protocols. */
export async function startRun({ binary }, { files = 200, more = {}, configOf }) {
  const dir = scratch();
  const cwd = join(dir, 'repo');
  await makeRepository(cwd, files, more);
  writeFileSync(join(cwd, 'panefleet.json'), JSON.stringify(configOf(dir)));
  const cli = (...args) => run(process.execPath, [binary, ...args], { cwd });
  const { tmuxSocket } = await findFleet(cwd);
  atCleanUp(() => cli('stop').then(() => rmSync(tmuxSocket, { force: true })));
  await cli('init', '--run', 'bench', '--builders', '6', '--reviewers', '2');
  return { dir, cwd, cli };
}
