import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { standIn } from './stand-ins.mjs';
import { openDashboard } from './terminal.mjs';
import { dither, median, middle, timed, until } from './timing.mjs';

const selected = (unit) => (lines) => lines.some((line) => line.includes(`▸ ${unit}`));

const hook = (event) => `echo '{"hook_event_name":"${event}"}' | "$PANEFLEET" hook claude`;

export const firstFrameMs = (fleet, firstUnit, samples) =>
  median(samples, async () => {
    const dashboard = openDashboard(fleet.cwd);
    const shownAt = await dashboard.shows('its units', selected(firstUnit));
    await dashboard.close();
    return shownAt - dashboard.openedAt;
  });

/** Moves the cursor between the first two units, and leaves it on the second. */
export const keyToPaintMs = (dashboard, units, samples) =>
  median(2 * samples + 1, async (sample) => {
    await dither();
    const [key, unit] = sample % 2 === 0 ? ['j', units[1]] : ['k', units[0]];
    return dashboard.after(() => dashboard.press(key), `the cursor on ${unit}`, selected(unit));
  });

/** From an agent that is not the selected one opening a dialog, to its row saying so. */
export async function changeShownMs(dashboard, agent, samples) {
  const rowSays = (activity) => (lines) =>
    lines.some((line) => new RegExp(`${agent.name}\\W+building +${activity}`).test(line));
  const measure = (change, changeBack) =>
    median(samples, async () => {
      await dither();
      const time = await dashboard.after(change, 'the dialog', rowSays('(dialog|needs you)'));
      changeBack?.();
      agent.work();
      await dashboard.shows('working', rowSays('working'));
      return time;
    });
  return {
    byScreen: await measure(() => agent.show('Do you want to proceed?')),
    byHook: await measure(
      () => {
        agent.show('A dialog that no screen rule knows');
        agent.tell(hook('PermissionRequest'));
      },
      () => agent.tell(hook('UserPromptSubmit')),
    ),
  };
}

/** Takes each unit from the `dispatch` command to its agent's first act, and from `done` to its freed slot. */
export async function dispatchAndDoneMs(fleet, units) {
  let view;
  const subscription = fleet.subscribe((latest) => {
    view = latest;
  });
  const [dispatches, closures] = [[], []];
  try {
    for (const unit of units) {
      const has = (kind) => () => existsSync(join(fleet.dir, `${unit}.${kind}`));
      const isLive = () => view.panes.some((pane) => pane.unit === unit);
      await dither();
      const [running] = await Promise.all([
        timed(() => until(`${unit} to run`, has('running'))),
        fleet.cli('dispatch', unit),
      ]);
      dispatches.push(running);

      const agent = await standIn(fleet.dir, unit);
      agent.tell('echo work >work.txt && git add work.txt && git commit -qm Work && : >"$files.committed"');
      await until(`${unit} to commit`, () => has('committed')() && isLive());
      await dither();
      agent.tell('"$PANEFLEET" done');
      closures.push(await timed(() => until(`${unit} to close`, () => !isLive())));
      await until(`${unit} to be built`, () => view.units.find(({ id }) => id === unit).state === 'built');
    }
  } finally {
    subscription.close();
  }
  return { dispatch: middle(dispatches), closure: middle(closures) };
}

/** From `do`, with a task that the fleet has not seen, to its agent's first act. */
export async function doMs(fleet, samples) {
  const { panes } = await fleet.query({ type: 'status' });
  await fleet.cli('wip', '--builders', String(panes.length + samples));
  const started = () => readdirSync(fleet.dir).filter((name) => name.endsWith('.running')).length;
  return median(samples, async (sample) => {
    await dither();
    const before = started();
    const [running] = await Promise.all([
      timed(() => until('the agent to run', () => started() > before)),
      fleet.cli('do', `Task number ${sample}`),
    ]);
    return running;
  });
}

const VIEWS = [
  ['tiled panes', '2', 'No pane is live'],
  ['timeline', '3', 'Attempts'],
  ['ledger', '4', 'one unit or all'],
  ['details', 'i', 'Verdicts'],
  ['diff', 'v', 'comment'],
  ['help', '?', 'Everyday'],
];

/** From the list of units to each other view, for a fleet with no live pane. */
export async function viewsMs(fleet, firstUnit) {
  const dashboard = openDashboard(fleet.cwd);
  const times = [];
  for (const [view, key, sign] of VIEWS) {
    const isOpen = (lines) => lines.some((line) => line.includes(sign));
    await dashboard.shows('its units', (lines) => selected(firstUnit)(lines) && !isOpen(lines));
    await dither();
    times.push([view, await dashboard.after(() => dashboard.press(key), view, isOpen)]);
    dashboard.press(view === 'help' ? '?' : '1');
  }
  await dashboard.close();
  return times;
}
