import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyToPaintMs } from './delays.mjs';
import { unitIds } from './fleet.mjs';
import { megabytes } from './processes.mjs';
import { standIn, startStandInFleet } from './stand-ins.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { openDashboard } from './terminal.mjs';
import { middle, timed } from './timing.mjs';

const FLEETS = 10;
const [PANES, QUEUED] = [3, 17];
const WARMING_MS = 5000;

/** The dashboard of ten fleets against that of one repository with as many units and panes. */
export async function benchFleets({ seconds, samples }) {
  progress(`one fleet, and ${FLEETS} of a tenth of its size`);
  const list = process.env.XDG_STATE_HOME;
  process.env.XDG_STATE_HOME = `${list}/one`;
  const one = await startWorking(FLEETS);
  process.env.XDG_STATE_HOME = `${list}/ten`;
  const ten = [];
  for (let count = 0; count < FLEETS; count++) ten.push(await startWorking(1));

  const sides = [
    { open: () => openDashboard(one.cwd), status: (form) => one.cli('status', form) },
    { open: () => openDashboard(ten[0].cwd, '--all'), status: (form) => ten[0].cli('status', '--all', form) },
  ];
  const inTurn = async (measure) => {
    const values = sides.map(() => []);
    for (let sample = 0; sample < samples; sample++)
      for (const [index, side] of sides.entries()) values[index].push(await measure(side));
    return values.map(middle);
  };
  const whole = (lines) => lines.some((line) => line.includes(` of ${FLEETS * (PANES + QUEUED)} `));

  const first = await inTurn(async ({ open }) => {
    const dashboard = open();
    const shownAt = await dashboard.shows('every unit', whole);
    await dashboard.close();
    return shownAt - dashboard.openedAt;
  });
  const json = await inTurn(({ status }) => timed(() => status('--json')));
  const line = await inTurn(({ status }) => timed(() => status('--line')));

  // Both are open at once, so that whatever else the machine does falls on both.
  const dashboards = sides.map(({ open }) => open());
  await Promise.all(dashboards.map((dashboard) => dashboard.shows('every unit', whole)));
  await sleep(WARMING_MS);
  const cpu = await Promise.all(dashboards.map(({ pid }) => cpuShare(pid, seconds)));
  const memory = dashboards.map(({ pid }) => megabytes([pid]));
  const key = [];
  for (const dashboard of dashboards) key.push(await keyToPaintMs(dashboard, unitIds(2, 'u'), samples));
  process.env.XDG_STATE_HOME = list;

  const row = (name, [alone, all], word) => [name, word(alone), word(all), ratio(all, alone)];
  printTable(`${FLEETS * PANES} working panes and ${FLEETS * QUEUED} queued units`, [
    ['', 'One fleet', `${FLEETS} fleets`, 'Ratio'],
    row("The dashboard's CPU", cpu, (value) => `${value.toFixed(2)} %`),
    row('Its memory', memory, (value) => `${value.toFixed(1)} MB`),
    row('First frame with every unit', first, ms),
    row('Key to paint', key, ms),
    row('status --json', json, ms),
    row('status --line', line, ms),
  ]);
}

async function startWorking(size) {
  const fleet = await startStandInFleet({ files: 20, builders: size * PANES });
  const units = unitIds(size * (PANES + QUEUED), 'u');
  for (const unit of units) await fleet.command({ type: 'add', unit, prompt: `The task of ${unit}` });
  const working = units.slice(0, size * PANES);
  await fleet.command({ type: 'dispatch', units: working });
  for (const unit of working) (await standIn(fleet.dir, unit)).work();
  return fleet;
}

/** In percent of a core. The scheduler's count is in nanoseconds, where a tenth of so little is less than a tick. */
async function cpuShare(pid, seconds) {
  const nanoseconds = () =>
    readdirSync(`/proc/${pid}/task`)
      .map((task) => Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'), 10))
      .reduce((sum, each) => sum + each);
  const before = nanoseconds();
  await sleep(seconds * 1000);
  return (nanoseconds() - before) / 1e7 / seconds;
}
