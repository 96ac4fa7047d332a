import { appendFileSync } from 'node:fs';
import { firstFrameMs, keyToPaintMs } from './delays.mjs';
import { unitIds } from './fleet.mjs';
import { standIn, startStandInFleet } from './stand-ins.mjs';
import { ms, printTable, progress } from './table.mjs';
import { openDashboard } from './terminal.mjs';
import { dither, median } from './timing.mjs';

const SIZE = { panes: 30, units: 1000, diffLines: 20_000, ledgerLines: 100_000 };

const showing = (text) => (lines) => lines.some((line) => line.includes(text));

export async function benchCrowded({ samples }) {
  progress('a crowded dashboard');
  const { fleet, units } = await crowd();
  // Each view is opened in a new dashboard, so that nothing is cached.
  const opening = (key, text) =>
    median(samples, async () => {
      const dashboard = openDashboard(fleet.cwd);
      await dashboard.shows('its units', showing(`▸ ${units[0]}`));
      await dither();
      return dashboard.after(() => dashboard.press(key), text, showing(text)).finally(dashboard.close);
    });

  const dashboard = openDashboard(fleet.cwd);
  await dashboard.shows('its units', showing(`▸ ${units[0]}`));
  const key = await keyToPaintMs(dashboard, units, samples).finally(dashboard.close);
  printTable(`A dashboard with ${SIZE.panes} busy panes and ${SIZE.units} units`, [
    ['Measure', 'Time'],
    ['Key to paint', ms(key)],
    ['First frame', ms(await firstFrameMs(fleet, units[0], samples))],
    [`Opening a diff of ${SIZE.diffLines} lines`, ms(await opening('v', 'added line 1 '))],
    [
      `Opening a ledger of ${SIZE.ledgerLines} lines`,
      ms(await opening('4', `note ${SIZE.ledgerLines - 40} `)),
    ],
  ]);
}

/** The first unit is built, with the long diff. Those after it are busy, and the rest queued. */
async function crowd() {
  const fleet = await startStandInFleet({ builders: SIZE.panes + 1 });
  const units = unitIds(SIZE.units, 'u');
  for (const unit of units) await fleet.command({ type: 'add', unit, prompt: 'Look busy' });
  const [built, ...busy] = units.slice(0, SIZE.panes + 1);
  await fleet.command({ type: 'dispatch', units: [built, ...busy] });
  for (const unit of busy) (await standIn(fleet.dir, unit)).work();
  (await standIn(fleet.dir, built)).tell(
    `seq -f 'added line %g of the file' ${SIZE.diffLines} >long.txt && git add . && git commit -qm Long && "$PANEFLEET" done`,
  );
  await fleet.cli('wait', built, '--for', 'built');

  const notes = Array.from(
    { length: SIZE.ledgerLines },
    (_, line) => `09:00Z · ${built} · note ${line} of a person\n`,
  );
  appendFileSync((await fleet.query({ type: 'status' })).run.ledger, notes.join(''));
  return { fleet, units };
}
