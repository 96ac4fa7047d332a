import { availableParallelism, cpus, loadavg } from 'node:os';
import { Argument, InvalidArgumentError, program } from 'commander';
import { benchCrowded } from './bench/crowded.mjs';
import { benchFleets } from './bench/fleets.mjs';
import { benchHook } from './bench/hook.mjs';
import { benchHosts } from './bench/hosts.mjs';
import { benchLarge } from './bench/large.mjs';
import { benchManyHosts } from './bench/many-hosts.mjs';
import { benchMcp } from './bench/mcp.mjs';
import { benchMissions } from './bench/missions.mjs';
import { benchPanes } from './bench/panes.mjs';
import { benchPipeline, PARTS } from './bench/pipeline.mjs';
import { benchPlans } from './bench/plans.mjs';
import { cleanUp, run } from './bench/processes.mjs';
import { benchSandbox } from './bench/sandbox.mjs';
import { benchThroughput } from './bench/throughput.mjs';

const SECTIONS = {
  panes: benchPanes,
  crowded: benchCrowded,
  fleets: benchFleets,
  hook: benchHook,
  sandbox: benchSandbox,
  missions: benchMissions,
  plans: benchPlans,
  throughput: benchThroughput,
  hosts: benchHosts,
  large: benchLarge,
  mcp: benchMcp,
  pipeline: benchPipeline,
  'many-hosts': benchManyHosts,
};

program
  .name('npm run bench --')
  .description(
    'Measures the built panefleet, and prints Markdown tables. The method is in docs/performance.md.',
  )
  .addArgument(new Argument('[section...]', 'what to measure (default: all)').choices(Object.keys(SECTIONS)))
  .option('--panes <n,…>', 'panes: the sizes of fleet', counts, [1, 10, 30, 200])
  .option('--seconds <n>', 'panes: the length of each CPU measurement', count, 15)
  .option('--samples <n>', 'how many times each delay is measured', count, 11)
  .option('--units <n,…>', 'throughput: the sizes of backlog', counts, [50, 500])
  .option('--host-units <n>', 'hosts: the units in the check-bound run', count, 48)
  .option('--large-units <n>', 'large, plans: the units in the run', count, 2000)
  .option('--files <n>', 'large, pipeline: the files in the large repository', count, 50_000)
  .option('--parts <name,…>', 'pipeline: what to run', parts, Object.keys(PARTS))
  .option('--no-release', 'pipeline: measure this build alone')
  .parse();

if (process.platform !== 'linux')
  program.error('The benchmark reads CPU time and memory from /proc, so it needs Linux.');

const versions = [
  `Node ${process.versions.node}`,
  await run('tmux', ['-V']),
  await run('git', ['--version']),
];
console.log(
  `${availableParallelism()} cores (${cpus()[0].model}), load ${loadavg()[0].toFixed(2)}; ${versions.join(', ')}`,
);

for (const name of program.args.length > 0 ? program.args : Object.keys(SECTIONS)) {
  await SECTIONS[name](program.opts()).finally(cleanUp);
}

function count(text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, 1 or more.');
}

function counts(text) {
  return text.split(',').map(count);
}

function parts(text) {
  const names = text.split(',');
  if (names.every((name) => Object.hasOwn(PARTS, name))) return names;
  throw new InvalidArgumentError(`The parts are ${Object.keys(PARTS).join(', ')}.`);
}
