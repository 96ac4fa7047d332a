import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startFleet } from '../bench/fleet.mjs';
import { cleanUp } from '../bench/processes.mjs';
import { loadSource } from '../build/source.mjs';

export const { procTable } = await loadSource('src/panes/process-table.ts');

const WITNESS = join(import.meta.dirname, 'witness.sh');
const PATIENCE_MS = 180_000;

for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => cleanUp().finally(() => process.exit(1)));

/** A fleet whose builders, reviewers and check are witness.sh. `notes` gives the lines of one of its files. */
export async function startWitnessedFleet({ builders, reviewers, agents }) {
  const fleet = await startFleet({
    files: 20,
    builders,
    reviewers,
    configOf: (dir) => ({
      agents: { witness: { command: ['/bin/sh', WITNESS, dir] }, ...agents },
      builder: 'witness',
      reviewers: ['witness'],
      checks: [`exec /bin/sh '${WITNESS}' '${dir}' check`],
      // The witness knows processes by their pids, and a sandbox has its own.
      sandbox: false,
    }),
  });
  const notes = (name) => read(join(fleet.dir, name)).split('\n').filter(Boolean);
  return { ...fleet, notes, status: () => fleet.query({ type: 'status' }) };
}

export const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

/** Asks until the answer is truthy, and returns it. */
export async function until(what, ask, everyMs = 100) {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(everyMs)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${what}.`);
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
