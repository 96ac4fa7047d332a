import { setTimeout as sleep } from 'node:timers/promises';
import { measureBaselines } from './baselines.mjs';
import { changeShownMs, dispatchAndDoneMs, doMs, firstFrameMs, keyToPaintMs } from './delays.mjs';
import { unitIds } from './fleet.mjs';
import {
  cleanUp,
  commandOf,
  cpuPercent,
  megabytes,
  parentOf,
  pssMegabytes,
  serverPid,
  withChildren,
} from './processes.mjs';
import { STAND_IN, standIn, startStandInFleet } from './stand-ins.mjs';
import { ms, percent, printTable, progress, ratio } from './table.mjs';
import { openDashboard } from './terminal.mjs';
import { bareNodeMs, median, timed, until } from './timing.mjs';

const SETTLING_MS = 2000;
/** V8 tidies its heap for some seconds after a start, which a fleet that runs for hours pays once. */
const WARMING_MS = 12_000;

const ROWS = {
  'CPU, busy panes, dashboard open': (found) => percent(found.busy),
  '… of which tmux': (found) => percent(found.tmux),
  "… beyond tmux's own": (found) => percent(found.busy - found.tmux),
  'CPU, bare tmux with nobody watching': (found) => percent(found.bare),
  'CPU, forking baseline': (found) => percent(found.forking),
  'CPU against bare tmux': (found) => ratio(found.busy, found.bare),
  'CPU against the forking baseline': (found) => ratio(found.busy, found.forking),
  'CPU, idle panes, dashboard open': (found) => percent(found.idle),
  'Memory, sum of PSS of every process but the agents': (found) => `${found.pss.toFixed(0)} MB`,
  '… of which the dashboard': (found) => `${found.dashboardPss.toFixed(0)} MB`,
  '… and the supervisor': (found) => `${found.supervisorPss.toFixed(0)} MB`,
  'Memory, sum of RSS without the shells': (found) => `${found.memory.toFixed(0)} MB`,
  'Key to paint': (found) => ms(found.key),
  'First frame': (found) => ms(found.firstFrame),
  'A change shown, from the screen': (found) => ms(found.byScreen),
  'A change shown, by hook': (found) => ms(found.byHook),
  'Dispatch to agent running': (found) => ms(found.dispatch),
  '`do` to agent running': (found) => ms(found.do),
  'Done to verified closure': (found) => ms(found.closure),
  '`status`': (found) => ms(found.plainStatus),
  '`status --json`': (found) => ms(found.status),
  '`node -e 0`': (found) => ms(found.node),
  '`status --json` against `node -e 0`': (found) => ratio(found.status, found.node),
  '`status` against `node -e 0`': (found) => ratio(found.plainStatus, found.node),
  '`do` against `node -e 0`': (found) => ratio(found.do, found.node),
  'First frame against `node -e 0`': (found) => ratio(found.firstFrame, found.node),
  'Dispatch against `node -e 0`': (found) => ratio(found.dispatch, found.node),
};

export async function benchPanes(options) {
  const columns = [];
  for (const count of options.panes) {
    progress(`baselines with ${count} panes`);
    const baselines = await measureBaselines(count, options.seconds).finally(cleanUp);
    progress(`panefleet with ${count} panes`);
    columns.push({ ...baselines, ...(await measureFleet(count, options).finally(cleanUp)) });
  }
  printTable('A fleet of stand-in agents', [
    ['Panes', ...options.panes.map(String)],
    ...Object.entries(ROWS).map(([name, cell]) => [name, ...columns.map(cell)]),
  ]);
}

async function measureFleet(count, { seconds, samples }) {
  // One slot stays free for the units whose dispatch and closure are timed.
  const fleet = await startStandInFleet({ builders: count + 1 });
  const [units, spares] = [unitIds(count, 'u'), unitIds(samples, 'x')];
  for (const unit of [...units, ...spares]) await fleet.command({ type: 'add', unit, prompt: 'Look busy' });
  await fleet.command({ type: 'dispatch', units });
  const agents = [];
  for (const unit of units) agents.push(await standIn(fleet.dir, unit));

  async function settle(activity) {
    for (const agent of agents) activity === 'working' ? agent.work() : agent.show('Do you want to proceed?');
    await until(`every pane to be ${activity}`, async () => {
      await sleep(200);
      return (await fleet.query({ type: 'status' })).panes.every((pane) => pane.activity === activity);
    });
    await sleep(SETTLING_MS);
  }

  const dashboard = openDashboard(fleet.cwd);
  await dashboard.shows('the first pane', (lines) =>
    lines.some((line) => line.includes(`the work of ${units[0]}`)),
  );
  const { supervisorPid, tmuxSocket } = (await fleet.query({ type: 'status' })).run;
  const server = await serverPid(tmuxSocket);
  // The supervisor's child is its tmux control client.
  const pids = [server, dashboard.pid, ...withChildren(supervisorPid)];
  const shells = [parentOf(supervisorPid), ...withChildren(server)].filter(
    (pid) => commandOf(pid)[1] !== STAND_IN,
  );
  const all = [...new Set([...pids, ...shells])];

  await sleep(WARMING_MS);
  // At a prompt they would be reminded to report, and so would not stay idle.
  await settle('needs-input');
  const idle = await cpuPercent(all, seconds);
  await settle('working');
  const [busy, tmux] = await Promise.all([cpuPercent(all, seconds), cpuPercent([server], seconds)]);
  const found = {
    idle,
    busy,
    tmux,
    memory: megabytes(pids),
    pss: pssMegabytes(all),
    dashboardPss: pssMegabytes([dashboard.pid]),
    supervisorPss: pssMegabytes([supervisorPid]),
    key: await keyToPaintMs(dashboard, [...units, ...spares], samples),
    ...(await changeShownMs(dashboard, agents[0], samples)),
    ...(await dispatchAndDoneMs(fleet, spares)),
    status: await median(samples, () => timed(() => fleet.cli('status', '--json'))),
    plainStatus: await median(samples, () => timed(() => fleet.cli('status'))),
    node: await bareNodeMs(samples),
  };
  await dashboard.close();
  // The cursor opens on what needs a person, which by now is a spare.
  return {
    ...found,
    firstFrame: await firstFrameMs(fleet, 'x0', samples),
    do: await doMs(fleet, samples),
  };
}
