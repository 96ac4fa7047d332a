import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../build/source.mjs';
import { changeShownMs, keyToPaintMs } from './delays.mjs';
import { startFleet, unitIds } from './fleet.mjs';
import { cleanUp, run, scratch } from './processes.mjs';
import { RULES, STAND_IN } from './stand-ins.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { openDashboard } from './terminal.mjs';
import { dither, median, timed, until } from './timing.mjs';

const ROUND_TRIP_MS = 50;
const CHECK_SECONDS = 5;
const BUILD = 'echo new >"$PANEFLEET_UNIT" && git add . && git commit -qm Work && exec "$PANEFLEET" done';

/** The hosts need a network with only loopback, so this runs again inside one. */
export async function benchHosts({ samples, hostUnits }) {
  const argv = [process.execPath, import.meta.filename, JSON.stringify({ samples, hostUnits })];
  const child = spawn(join(root, 'test/hosts/support/isolated.sh'), argv, { stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  if (status !== 0) throw new Error('The benchmark of hosts failed.');
}

async function measure({ samples, hostUnits }) {
  progress('delays on this machine, then through SSH');
  const here = await delays(0, samples).finally(cleanUp);
  const there = await delays(1, samples).finally(cleanUp);
  const row = (name, key) => [name, ms(here[key]), ms(there[key]), ratio(there[key], here[key])];
  printTable(`Through SSH, at ${ROUND_TRIP_MS} ms of round trip`, [
    ['', 'This machine', 'A host', 'Ratio'],
    row('Dispatch to agent running', 'dispatch'),
    row('A change shown, from the screen', 'byScreen'),
    row('A change shown, by hook', 'byHook'),
    row('Key to paint', 'key'),
    ['Connections ever opened', '-', String(there.connections), '-'],
  ]);

  progress(`${hostUnits} units on one host, then on three`);
  const one = await checkBound(1, hostUnits).finally(cleanUp);
  const three = await checkBound(3, hostUnits).finally(cleanUp);
  printTable(
    `${hostUnits} units whose checks wait ${CHECK_SECONDS} s, with one check at a time on each host`,
    [
      ['Hosts', 'From queued to merged', 'Runs of the checks', 'Times as fast'],
      ...Object.entries({ 1: one, 3: three }).map(([hosts, { time, runs }]) => [
        hosts,
        `${(time / 1000).toFixed(1)} s`,
        String(runs),
        ratio(one.time, time),
      ]),
    ],
  );
}

/** Resolves once all are up. With none, the fleet works on this machine. */
async function fleetOn(count, { panes, stage, config }) {
  const { startSshHost } = await import('./ssh-hosts.mjs');
  const hosts = [];
  for (const name of unitIds(count, 'h')) hosts.push(await startSshHost({ name, share: [stage, STAND_IN] }));
  for (const { relay } of hosts) relay.latency(ROUND_TRIP_MS);
  const entries = hosts.map(({ name, ssh }) => [name, { ssh, panes, checks: 1 }]);
  const where = count > 0 && { hosts: { ...Object.fromEntries(entries), local: { panes: 0 } } };
  const fleet = await startFleet({ builders: panes, configOf: () => ({ ...config, ...where }) });
  await until('the hosts', async () => {
    await dither();
    return ((await fleet.query({ type: 'status' })).hosts ?? []).every(({ state }) => state === 'up');
  });
  return { fleet, hosts };
}

async function delays(count, samples) {
  const stage = scratch();
  const config = {
    agents: { 'stand-in': { command: ['sh', STAND_IN, stage], rules: RULES } },
    builder: 'stand-in',
  };
  const { fleet, hosts } = await fleetOn(count, { panes: samples + 2, stage, config });
  const [units, spares] = [unitIds(2, 'u'), unitIds(samples, 'x')];
  for (const unit of [...units, ...spares]) await fleet.command({ type: 'add', unit, prompt: 'Look busy' });
  await fleet.command({ type: 'dispatch', units });
  await until('a stand-in', () => existsSync(join(stage, `${units[0]}.tty`)));

  // Its terminal is on the other machine, so it draws for itself.
  const tell = (line) => writeFileSync(join(stage, `${units[0]}.pipe`), `${line}\n`);
  const show = (line) => tell(`printf '\\r\\033[K%s' '${line}'`);
  const agent = { name: units[0], tell, show, work: () => show('Working… (esc to interrupt)') };
  agent.work();
  const dashboard = openDashboard(fleet.cwd);
  await dashboard.shows('the first pane', (lines) => lines.some((line) => line.includes('Working…')));
  const key = await keyToPaintMs(dashboard, units, samples);
  const shown = await changeShownMs(dashboard, agent, samples);
  const dispatch = await median(samples, async (sample) => {
    const unit = spares[sample];
    await dither();
    const runs = timed(() => until(`${unit} to run`, () => existsSync(join(stage, `${unit}.running`))));
    await fleet.cli('dispatch', unit);
    return runs;
  });
  return { key, ...shown, dispatch, connections: hosts[0]?.relay.accepted() };
}

async function checkBound(count, units) {
  const stage = scratch();
  const config = {
    agents: {
      builder: { command: ['sh', '-c', BUILD] },
      reviewer: { command: ['sh', '-c', 'exec "$PANEFLEET" verdict pass'] },
    },
    builder: 'builder',
    reviewers: ['reviewer'],
    checks: [`echo >>${stage}/runs; sleep ${CHECK_SECONDS}`],
  };
  const { fleet } = await fleetOn(count, { panes: 6, stage, config });
  for (const unit of unitIds(units, 'u')) await fleet.command({ type: 'add', unit, prompt: 'Write a file' });
  const time = await timed(() => fleet.cli('run'));
  const merges = await run('git', ['rev-list', '--count', '--merges', 'bench/integration'], {
    cwd: fleet.cwd,
  });
  if (Number(merges) !== units) throw new Error(`BASE has ${merges} merges, not ${units}.`);
  return { time, runs: readFileSync(join(stage, 'runs'), 'utf8').length };
}

if (process.argv[1] === import.meta.filename) await measure(JSON.parse(process.argv[2]));
