import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './processes.mjs';

const PATIENCE_MS = 120_000;

/** The median of what `measure` returns, called `samples` times in a row. */
export async function median(samples, measure) {
  const values = [];
  for (let sample = 0; sample < samples; sample++) values.push(await measure(sample));
  return middle(values);
}

export const middle = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const bareNodeMs = (samples) => median(samples, () => timed(() => run(process.execPath, ['-e', '0'])));

/** Looks every millisecond. A measurement whose end never comes is an error, never a figure. */
export async function until(what, condition) {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(1);
  }
}

/** Keeps samples from falling into step with a timer in what is measured. */
export const dither = () => sleep(100 + Math.random() * 250);
