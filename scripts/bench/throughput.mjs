import { startFleet, unitIds } from './fleet.mjs';
import { cleanUp, run } from './processes.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { timed } from './timing.mjs';

export const BUILD =
  'f=$PANEFLEET_UNIT.txt; echo "$PANEFLEET_ATTEMPT" >"$f" && git add "$f" && git commit -qm "$f" && exec "$PANEFLEET" done';

/** Workers and checks that take no time, so that all the time is panefleet's and git's. */
const INSTANT = {
  agents: {
    builder: { command: ['sh', '-c', BUILD] },
    reviewer: { command: ['sh', '-c', 'exec "$PANEFLEET" verdict pass'] },
  },
  builder: 'builder',
  reviewers: ['reviewer'],
  checks: ['true'],
};

export async function benchThroughput({ units }) {
  const times = [];
  for (const count of units) {
    progress(`${count} units from queued to merged`);
    times.push(await queuedToMerged(count).finally(cleanUp));
  }
  const each = times.map((time, index) => time / units[index]);
  printTable('From queued to merged, at a cap of 5 builders and 2 reviewers', [
    ['Units', 'In all', 'For each unit', 'Against the first row'],
    ...units.map((count, index) => [
      String(count),
      `${(times[index] / 1000).toFixed(1)} s`,
      ms(each[index]),
      ratio(each[index], each[0]),
    ]),
  ]);
}

async function queuedToMerged(count) {
  const fleet = await startFleet({ builders: 5, reviewers: 2, configOf: () => INSTANT });
  for (const unit of unitIds(count, 'u'))
    await fleet.command({ type: 'add', unit, prompt: `Write ${unit}.txt` });
  const time = await timed(() => fleet.cli('run'));
  const merges = await run('git', ['rev-list', '--count', '--merges', 'bench/integration'], {
    cwd: fleet.cwd,
  });
  if (Number(merges) !== count) throw new Error(`BASE has ${merges} merges, not ${count}.`);
  return time;
}
