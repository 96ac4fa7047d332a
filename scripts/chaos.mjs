import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { unitIds } from './bench/fleet.mjs';
import { cleanUp, run, withChildren } from './bench/processes.mjs';
import { loadSource } from './build/source.mjs';
import { median, procTable, read, startWitnessedFleet, until } from './faults/witnessed-fleet.mjs';

// Kills the supervisor with SIGKILL at random moments of autopilot runs. Linux only.
// Usage: npm run chaos -- [--kills 200]

const CAP = { builders: 3, reviewers: 2 };
const UNITS = [...unitIds(6, 'plain'), ...unitIds(2, 'repaired')];
const MOST_KILLS_A_RUN = 60;
/** A supervisor lives up to this many times as long as it took to start, so a slow machine gets on too. */
const LONGEST_LIFE = 3;
const BACK_WITHIN_MS = 2000;

const { tryConnect } = await loadSource('src/protocol/connect.ts');
const wanted = Number(parseArgs({ options: { kills: { type: 'string', default: '200' } } }).values.kills);
assert(wanted >= 1, '--kills takes a number above 0.');

const backMs = [];
/** For each state, the kills that met a unit in it. */
const met = {};
let kills = 0;
let runs = 0;
try {
  while (kills < wanted) {
    await chaoticRun();
    await cleanUp();
    console.log(`run ${++runs}: all promises kept, ${kills} kills so far`);
  }
} finally {
  await cleanUp();
}
const worst = Math.round(Math.max(...backMs));
console.log(
  `${kills} kills in ${runs} runs of ${UNITS.length} units, ${kills - backMs.length} of them while it was starting.\n` +
    `They met units that were: ${Object.entries(met)
      .map(([state, count]) => `${state} ${count}`)
      .join(', ')}.\n` +
    'No unit was lost, built twice or merged twice, no worker disturbed, no check orphaned, no cap passed.\n' +
    `From the kill to an answer to status: median ${Math.round(median(backMs))} ms, worst ${worst} ms.`,
);
assert(worst < BACK_WITHIN_MS, `The supervisor must be back within ${BACK_WITHIN_MS} ms.`);

async function chaoticRun() {
  const fleet = await startWitnessedFleet(CAP);
  const isOver = async () => {
    const { units } = await fleet.status();
    return units.length === UNITS.length && units.every(({ flags, park }) => flags.WT_CLEAN || park);
  };
  // The commands that fill the run are in flight during kills too.
  async function fill() {
    await fleet.cli('add', UNITS[0], '--prompt', 'Work.');
    await fleet.cli('run', '--detach');
    for (const id of UNITS.slice(1)) await fleet.cli('add', id, '--prompt', 'Work.');
  }
  async function harass() {
    const last = Math.min(wanted, kills + MOST_KILLS_A_RUN);
    for (; kills < last; await kill(fleet, last - kills > 1 && Math.random() < 0.2)) {
      await sleep(Math.random() * LONGEST_LIFE * (median(backMs.slice(-5)) ?? 150));
      if (await isOver()) return;
    }
  }
  try {
    await Promise.all([fill(), harass()]);
    await until('the end of the run', isOver);
    await judge(fleet);
  } catch (error) {
    console.error(read((await fleet.status()).run.ledger), read(fleet.paths.log));
    throw error;
  }
}

/** With `twice`, the next supervisor is killed too, before it is ready. */
async function kill(fleet, twice) {
  const pid = await until('a supervisor', async () => (await fleet.status()).run.supervisorPid);
  for (const state of new Set((await fleet.status()).units.map(({ state }) => state)))
    met[state] = (met[state] ?? 0) + 1;
  const keeper = (await procTable.one(pid)).parent;
  const killed = [pid];
  process.kill(pid, 'SIGKILL');
  if (twice) {
    const isNext = (child) => child !== pid && commandOf(child).startsWith(process.execPath);
    const next = await until('the next supervisor', () => withChildren(keeper).find(isNext), 5);
    await sleep(Math.random() * 150);
    process.kill(next, 'SIGKILL');
    killed.push(next);
  }
  kills += killed.length;
  const killedAt = performance.now();
  const isBack = async () => {
    const listens = (await tryConnect(fleet.paths))?.destroy();
    return listens && ![null, ...killed].includes((await fleet.status()).run.supervisorPid);
  };
  await until('the supervisor to be back', isBack, 10);
  backMs.push(performance.now() - killedAt);
}

/** Asks git, the process table and the workers' own notes. */
async function judge({ cwd, paths, notes }) {
  const git = async (...args) => (await run('git', args, { cwd })).split('\n');
  const tries = (id) => (id.startsWith('repaired') ? ['1', '2'] : ['1']);
  const workers = UNITS.flatMap((id) =>
    tries(id).flatMap((n) => [`${id}.builder.${n}`, `${id}.reviewer.${n}`]),
  );
  const same = (found, expected, promise) =>
    assert.deepEqual({ [promise]: found.toSorted() }, { [promise]: expected.toSorted() });
  const peak = (name) => Math.max(...notes(`${name}.peaks`).map(Number));

  same(notes('starts'), workers, 'each worker starts once');
  same(notes('reports'), workers, 'each worker lives to report');
  const merges = await git('log', '--first-parent', '--format=%s', 'main..bench/integration');
  same(
    merges.map((subject) => /^Merge (\w+)/.exec(subject)?.[1]),
    UNITS,
    'each unit is merged once',
  );
  for (const id of UNITS)
    same(await git('show', `bench/integration:${id}.txt`), tries(id), 'all work is in BASE');
  assert(peak('builder') <= CAP.builders && peak('reviewer') <= CAP.reviewers, 'the cap holds');
  assert.equal(peak('unit'), 1, 'a unit has one worker at a time');

  same(notes('overlaps'), [], 'no check starts while an orphan runs');
  const pids = ['check', 'builder', 'reviewer'].flatMap((role) => notes(`${role}.pids`).map(Number));
  const left = (await procTable.all()).filter(
    ({ pid, zombie, environment }) => pids.includes(pid) && !zombie && environment.includes(paths.name),
  );
  same(
    left.map(({ pid }) => pid),
    [],
    'no check or worker is left running',
  );

  const ledger = read(join(cwd, 'ledgers/bench.md'));
  same(ledger.match(/\w+(?= · MERGED=t)/g), UNITS, 'the ledger has each merge once');
  assert.doesNotMatch(ledger, /incident/i);
  assert.equal(read(paths.log), '', 'the supervisor has nothing to complain of');
  const checkouts = dirname(paths.checkouts('bench'));
  const litter = [
    ...(await git('worktree', 'list')).slice(1),
    ...readdirSync(checkouts).flatMap((name) => readdirSync(join(checkouts, name))),
    ...readdirSync(paths.commonDir).filter((name) => name.startsWith('panefleet-')),
  ];
  same(litter, [], 'no checkout is left, whole or in part');
}

function commandOf(pid) {
  try {
    return read(`/proc/${pid}/cmdline`);
  } catch {
    // It ended as it was being read.
    return '';
  }
}
