import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { unitIds } from './bench/fleet.mjs';
import { cleanUp, megabytes, serverPid } from './bench/processes.mjs';
import { openDashboard } from './bench/terminal.mjs';
import { median, procTable, read, startWitnessedFleet, until } from './faults/witnessed-fleet.mjs';

// A long autopilot run with the dashboard open, which fails if anything grows. Linux only.
// Usage: npm run soak -- [--minutes 30] [--attempts 1000]

/** Units come in batches. Each has a builder, a check, a reviewer and a checked merge. */
const BATCH = 5;
/** Two more panes print from the first minute to the last. */
const CHATTER = { command: ['/bin/sh', '-c', 'n=0; while :; do echo "line $((n += 1))"; sleep 0.2; done'] };
/** The run's own record grows with each unit, and a heap swings between collections. */
const MOST_GROWTH = {
  megabytes: (from) => Math.max(2, from * 0.15),
  descriptors: () => 0,
  processes: () => 0,
};

const options = { minutes: { type: 'string', default: '30' }, attempts: { type: 'string', default: '1000' } };
const { minutes, attempts } = parseArgs({ options }).values;
const batches = Math.ceil(attempts / 2 / BATCH);
assert(minutes > 0 && batches >= 10, '--minutes must be above 0, and --attempts at least 100.');

try {
  judge(await soak());
} finally {
  await cleanUp();
}

async function soak() {
  const fleet = await startWitnessedFleet({ builders: 5, reviewers: 2, agents: { chatter: CHATTER } });
  for (const id of unitIds(2, 'chatter'))
    await fleet.cli('add', id, '--prompt', 'Talk.', '--agent', 'chatter');
  await fleet.cli('run', '--detach');
  const dashboard = openDashboard(fleet.cwd);
  const pids = {
    supervisor: (await fleet.status()).run.supervisorPid,
    dashboard: dashboard.pid,
    tmux: await serverPid(fleet.paths.tmuxSocket),
  };
  const ids = unitIds(batches * BATCH, 'unit');
  const samples = [];
  const began = performance.now();
  const elapsed = () => ((performance.now() - began) / 60_000).toFixed(1);
  for (let batch = 1; batch <= batches; batch++) {
    for (const unit of ids.splice(0, BATCH)) await fleet.command({ type: 'add', unit, prompt: 'Work.' });
    dashboard.press(batch % 2 ? 'j' : 'k');
    const merged = async () => (await fleet.status()).units.filter(({ flags }) => flags.WT_CLEAN).length;
    await until(`batch ${batch} to be merged`, async () => (await merged()) === batch * BATCH, 1000);
    await dashboard.shows('the last batch', (lines) => lines.some((line) => line.includes('builders 2/5')));
    await sleep(Math.max(200, began + (batch / batches) * minutes * 60_000 - performance.now()));
    samples.push(await sample(pids));
    if (batch % 10 === 0)
      console.log(`${elapsed()} min, ${batch * BATCH * 2} attempts: ${JSON.stringify(samples.at(-1))}`);
  }
  assert.equal(read(fleet.paths.log), '', 'the supervisor has nothing to complain of');
  console.log(`\n${fleet.notes('starts').length} attempts in ${elapsed()} minutes.`);
  return samples;
}

/** Taken between batches. Zombies count as processes. */
async function sample(pids) {
  const rows = await procTable.all();
  const measure = (pid) => ({
    megabytes: Number(megabytes([pid]).toFixed(1)),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    processes: 1 + rows.filter(({ parent }) => parent === pid).length,
  });
  return Object.fromEntries(Object.entries(pids).map(([name, pid]) => [name, measure(pid)]));
}

/** Compares the medians of the second fifth of the samples and of the last. The first is for warming up. */
function judge(samples) {
  const fifth = Math.floor(samples.length / 5);
  const rows = Object.keys(samples[0]).flatMap((program) =>
    Object.entries(MOST_GROWTH).map(([measure, most]) => {
      const [early, late] = [samples.slice(fifth, 2 * fifth), samples.slice(-fifth)].map((part) =>
        median(part.map((taken) => taken[program][measure])),
      );
      return { program, measure, early, late, flat: late - early <= most(early) };
    }),
  );
  console.table(rows);
  if (!rows.every(({ flat }) => flat)) process.exitCode = 1;
}
