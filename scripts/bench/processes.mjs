import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const TICKS_A_SECOND = 100;
const undoings = [];
let cleaning = Promise.resolve();

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(name, () => cleanUp().then(() => process.exit(128 + constants.signals[name])));
}

/** Runs a program to its end, and returns its output. Throws if it fails. */
export async function run(file, args, options) {
  const { stdout } = await promisify(execFile)(file, args, { maxBuffer: 2 ** 30, ...options });
  return stdout.trim();
}

export const atCleanUp = (undo) => undoings.push(undo);

/** Undoes everything that was set up since the last time, latest first. */
export function cleanUp() {
  // After a signal, what was being measured fails and asks again: it waits its turn.
  cleaning = cleaning.then(async () => {
    while (undoings.length > 0) await Promise.resolve().then(undoings.pop()).catch(console.error);
  });
  return cleaning;
}

export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'panefleet-bench-')));
  atCleanUp(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** The share of one core, in percent, that processes and the children that they reap use over some seconds. */
export async function cpuPercent(pids, seconds) {
  const ticks = () => sum(pids.flatMap((pid) => statOf(pid).slice(11, 15).map(Number)));
  const [before, began] = [ticks(), performance.now()];
  await sleep(seconds * 1000);
  return (100 * (ticks() - before)) / TICKS_A_SECOND / ((performance.now() - began) / 1000);
}

/** Resident memory. A page that two of them share counts twice. */
export const megabytes = (pids) =>
  sum(pids.map((pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]))) /
  1024;

/** Proportional memory: a page that several processes share is divided among them. */
export const pssMegabytes = (pids) =>
  sum(
    pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1])),
  ) / 1024;

export const parentOf = (pid) => Number(statOf(pid)[1]);

export const commandOf = (pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');

export const withChildren = (pid) => [
  pid,
  ...readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number),
];

const statOf = (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const serverPid = async (socket) =>
  Number(await run('tmux', ['-S', socket, 'display-message', '-p', '#{pid}']));
