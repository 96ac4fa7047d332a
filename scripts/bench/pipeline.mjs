import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../build/source.mjs';
import { releasedBuild, startRun, THIS_BUILD } from './builds.mjs';
import { FETCHING_ENV, unitIds } from './fleet.mjs';
import { cleanUp, run, scratch } from './processes.mjs';
import { printTable, progress, ratio } from './table.mjs';
import { median, timed, until } from './timing.mjs';
import { ONE_CHANGELOG, OWN_FILE, runBacklog } from './workload.mjs';

/** Each gives its rows: a title, a cell for each build, and the target. */
export const PARTS = { twelve, parallel, forty, changelog, merge, npm };

export async function benchPipeline({ parts, release, files }) {
  const builds = [...(release ? [releasedBuild()] : []), THIS_BUILD];
  const rows = [];
  for (const name of parts) {
    progress(`pipeline: ${name}`);
    const made = await PARTS[name](builds, { files }).finally(cleanUp);
    for (const row of made) progress(row.join(' | '));
    rows.push(...made);
  }
  printTable('The pipeline, at a cap of 6 builders and 2 reviewers', [
    ['Measure', ...builds.map(({ name }) => name), 'Target'],
    ...rows,
  ]);
}

const seconds = (ms) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

async function inTurn(builds, measure) {
  const results = [];
  for (const build of builds) results.push(await measure(build).finally(cleanUp));
  return results;
}

/** For counts. These runs are long, and mostly sleep. */
const together = (builds, measure) => Promise.all(builds.map(measure));

async function twelve(builds) {
  const runs = await inTurn(builds, (build) => runBacklog(build, { units: 12 }));
  return [
    ['12 units', ...runs.map(({ ms }) => seconds(ms)), '60 s'],
    ['… setups', ...runs.map(({ setups }) => String(setups)), '1'],
    ['… check runs', ...runs.map(({ checks }) => String(checks)), ''],
  ];
}

async function parallel(builds) {
  const runs = await inTurn(builds, (build) =>
    runBacklog(build, { units: 12, limits: { parallelChecks: 4 } }),
  );
  return [['12 units, `parallelChecks: 4`', ...runs.map(({ ms }) => seconds(ms)), '35 s']];
}

async function forty(builds) {
  const runs = await together(builds, (build) => runBacklog(build, { units: 40 }));
  return [
    [
      'Check runs for each merged unit, 40 units',
      ...runs.map(({ checks, merged }) => ratio(checks, merged)),
      '1.25',
    ],
  ];
}

async function changelog(builds) {
  const runs = await together(builds, (build) => runBacklog(build, { units: 12, work: ONE_CHANGELOG }));
  return [
    ['12 units on one changelog: parked', ...runs.map(({ parked }) => String(parked)), '0'],
    ['… builders', ...runs.map(({ builders }) => String(builders)), '23'],
  ];
}

async function merge(builds, { files }) {
  const times = await inTurn(builds, (build) => mergeMs(build, files));
  return [[`\`merge\` in a repository of ${files} files`, ...times.map(seconds), '0.4 s']];
}

/** All are built before any is merged, and the first merge is not timed: so each that is has a tree of its own to check. */
async function mergeMs(build, files) {
  const builder = { command: ['sh', '-c', `${OWN_FILE} && exec "$PANEFLEET" done`] };
  const configOf = () => ({ agents: { builder }, builder: 'builder', checks: ['true'] });
  const { cli } = await startRun(build, { files, configOf });
  const [first, ...units] = unitIds(4, 'u');
  for (const unit of [first, ...units]) {
    await cli('add', unit, '--prompt', 'Write a file');
    await cli('dispatch', unit);
    await cli('wait', unit, '--for', 'built');
  }
  const mergeOne = async (unit) => {
    const { headSha, worktree } = JSON.parse(await cli('status', unit, '--json')).units[0];
    await cli('approve', unit, '--sha', headSha);
    const ms = await timed(() => cli('merge', unit));
    // The removal of its worktree would slow the next.
    await until(
      'its worktree to go',
      () => !readdirSync(dirname(worktree)).some((name) => name.startsWith(unit)),
    );
    return ms;
  };
  await mergeOne(first);
  return median(units.length, (sample) => mergeOne(units[sample]));
}

/** Jest, Mocha, pnpm and yarn, from a cache that is warm for both builds. */
async function npm(builds) {
  const read = (name) => [name, readFileSync(join(root, 'test/runners', name), 'utf8')];
  const files = Object.fromEntries([
    ...['package.json', 'package-lock.json'].map(read),
    ['.npmrc', 'audit=false\nfund=false\nprefer-offline=true\nupdate-notifier=false\n'],
  ]);
  const cwd = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  await run('npm', ['ci'], { cwd, env: FETCHING_ENV });
  const alone = await timed(() => run('npm', ['ci'], { cwd }));
  const { packages } = JSON.parse(readFileSync(join(cwd, 'node_modules/.package-lock.json'), 'utf8'));

  const install = { files, line: 'npm ci', made: 'node_modules/.bin/jest' };
  const runs = await inTurn(builds, (build) => runBacklog(build, { units: 12, install }));
  const title = `12 units, \`npm ci\` of ${Object.keys(packages).length} packages (${seconds(alone)})`;
  return [
    [title, ...runs.map(({ ms }) => seconds(ms)), ''],
    ...(runs.length > 1 ? [['… times as fast', ...runs.map(({ ms }) => ratio(runs[0].ms, ms)), '3']] : []),
  ];
}
