import { startFleet, unitIds } from './fleet.mjs';
import { cleanUp, run } from './processes.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { timed } from './timing.mjs';

/** Unit u0123 rewrites file 123, so that the repository, and the cost of a checkout, stay the same size. */
const REWRITE =
  'n=$((1$(echo "$PANEFLEET_UNIT" | tr -d u) - 10000)); echo new >"part$((n / 100))/file$n.txt" && git commit -qam "$n" && exec "$PANEFLEET" done';

/** Workers and checks that take no time, so that all the time is panefleet's and git's. */
const INSTANT = {
  agents: {
    builder: { command: ['sh', '-c', REWRITE] },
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
    times.push(await queuedToMerged(count, Math.max(...units)).finally(cleanUp));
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

async function queuedToMerged(count, files) {
  const fleet = await startFleet({ files, builders: 5, reviewers: 2, configOf: () => INSTANT });
  for (const unit of unitIds(count, 'u'))
    await fleet.command({ type: 'add', unit, prompt: 'Rewrite a file' });
  const time = await timed(() => fleet.cli('run'));
  const merges = await run('git', ['rev-list', '--count', '--merges', 'bench/integration'], {
    cwd: fleet.cwd,
  });
  if (Number(merges) !== count) throw new Error(`BASE has ${merges} merges, not ${count}.`);
  return time;
}
