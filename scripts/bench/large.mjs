import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { firstFrameMs, viewsMs } from './delays.mjs';
import { unitIds } from './fleet.mjs';
import { startLongRun } from './long-run.mjs';
import { cleanUp } from './processes.mjs';
import { standIn } from './stand-ins.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { bareNodeMs, middle, timed, until } from './timing.mjs';

const SMALL = { units: 10, files: 200 };

/** Each pass makes several checkouts, which take seconds in a large repository. */
const MOST_PASSES = 3;

export async function benchLarge({ largeUnits, files, samples }) {
  const columns = [];
  for (const size of [SMALL, { units: largeUnits, files }]) {
    progress(`every command on a run of ${size.units} units`);
    columns.push(await measureCommands(size, Math.min(samples, MOST_PASSES)).finally(cleanUp));
  }
  const [small, large] = columns;
  printTable('Every command, on a small run and a large one', [
    ['Command', small.title, large.title, 'Large against small'],
    ...[...small.times].map(([name, time]) => [
      name,
      ms(time),
      ms(large.times.get(name)),
      ratio(large.times.get(name), time),
    ]),
  ]);
}

async function measureCommands(size, passes) {
  const { fleet, events } = await startLongRun(size);
  const samples = new Map();
  const record = (name, time) => samples.set(name, [...(samples.get(name) ?? []), time]);
  /** `shown` is how many of the words name the row. */
  const time = async (words, shown = 1, note = '') =>
    record(`\`${words.slice(0, shown).join(' ')}\`${note}`, await timed(() => fleet.cli(...words)));

  for (const unit of unitIds(passes, 'x')) {
    await timeReading(time);
    await timeLivePane(fleet, time, `${unit}-live`);
    await timeDelivery(fleet, time, unit);
    record('Dashboard: first frame', await firstFrameMs(fleet, 'model-unit', 1));
    for (const [view, taken] of await viewsMs(fleet, 'model-unit')) record(`Dashboard: ${view}`, taken);
    record('Restart after `kill -9`', await restartMs(fleet));
    await time(['stop']);
    await time(['status', '--json'], 2, ', no supervisor');
    await time(['resume']);
    record('`node -e 0`', await bareNodeMs(1));
  }
  const times = new Map([...samples].map(([name, taken]) => [name, middle(taken)]));
  return { title: `${size.units} units, ${events} events, ${size.files} files`, times };
}

async function timeReading(time) {
  for (const line of [
    'status',
    'status --json',
    'status u0000',
    'report',
    'report --json',
    'tail',
    'wip',
    'doctor',
  ]) {
    await time(line.split(' '), 2);
  }
  await time(['ledger', 'ledgers/bench.md', '--json']);
  await time(['wait', 'u0000', '--for', 'merged']);
  await time(['complete', '--', 'dispatch', 'u'], 1, ', a unit id');
}

async function timeLivePane(fleet, time, unit) {
  await time(['add', unit, '--prompt', 'Wait', '--agent', 'stand-in']);
  await time(['edit', unit, '--prompt', 'Print a lot']);
  await time(['dispatch', unit]);
  (await standIn(fleet.dir, unit)).tell('yes A line of output | head -c 10000000; : >"$files.printed"');
  await until('10 MB of output', () => existsSync(join(fleet.dir, `${unit}.printed`)));
  await time(['peek', unit], 1, ', after 10 MB of output');
  await time(['explain', unit]);
  await time(['close', unit], 1, ', after 10 MB of output');
  await time(['park', unit, '--class', 'needs-human', '--why', 'To be timed']);
  await time(['unpark', unit]);
  await time(['drop', unit]);
  await time(['clean']);
  await time(['wip', '--builders', '3'], 2);
  await time(['ack']);
  await time(['pause']);
}

async function timeDelivery(fleet, time, unit) {
  await fleet.cli('add', unit, '--prompt', 'Write a file');
  await fleet.cli('dispatch', unit);
  await fleet.cli('wait', unit, '--for', 'built');
  await time(['reject', unit, '--finding', 'Again']);
  await time(['respawn', unit]);
  await fleet.cli('wait', unit, '--for', 'built');
  await time(['approve', unit, '--sha', (await fleet.query({ type: 'detail', unit })).headSha]);
  await time(['merge', unit]);
  await time(['promote']);
  await time(['sync']);
}

async function restartMs(fleet) {
  const pid = (await fleet.query({ type: 'status' })).run.supervisorPid;
  return timed(async () => {
    process.kill(pid, 'SIGKILL');
    await until('the supervisor to end', () => !existsSync(`/proc/${pid}`));
    // Waits for an answer, and reads no journal meanwhile.
    await until('the supervisor to listen', async () => (await fleet.connect())?.destroy());
    await fleet.query({ type: 'detail', unit: 'u0000' });
  });
}
