import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildRelease, hasRelease, RELEASE } from '../build/release.mjs';
import { CLI, FETCHING_ENV, findFleet, makeRepository } from './fleet.mjs';
import { atCleanUp, run, scratch } from './processes.mjs';

/** `declares` tells whether its setup can name inputs and outputs. */
export const THIS_BUILD = { name: 'This build', binary: CLI, declares: true };

/** The release's build, which is removed when the benchmark ends. */
export function releasedBuild() {
  if (!hasRelease)
    throw new Error(`This clone lacks ${RELEASE}. Fetch the whole history, or pass --no-release.`);
  const { binary, remove } = buildRelease(FETCHING_ENV);
  process.on('exit', remove);
  return { name: RELEASE, binary, declares: false };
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
