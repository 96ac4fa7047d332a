import { closeSync, constants, existsSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { startFleet } from './fleet.mjs';
import { atCleanUp } from './processes.mjs';
import { until } from './timing.mjs';

export const STAND_IN = join(import.meta.dirname, 'stand-in.sh');

export const RULES = [
  { name: 'dialog', activity: 'needs-input', screen: '^Do you want to proceed\\?' },
  { name: 'spinner', activity: 'working', screen: 'esc to interrupt' },
  { name: 'prompt', activity: 'idle', screen: '^> ?$', lastLines: 1 },
];

const FRAMES = '·✢✳✶✻✽';
const FRAME_MS = 250;
const LAST_LINE = '\r\x1b[K';

/** A fleet whose builders are stand-ins. They have screen rules, so their panes are captured and read. */
export const startStandInFleet = (options) =>
  startFleet({
    ...options,
    configOf: (dir) => ({
      agents: { 'stand-in': { command: ['sh', STAND_IN, dir], rules: RULES } },
      builder: 'stand-in',
    }),
  });

/** Takes hold of a stand-in once it runs, and fills its screen as an agent would have. */
export async function standIn(dir, name) {
  const file = (kind) => join(dir, `${name}.${kind}`);
  await until(
    `${name} to start`,
    () => existsSync(file('tty')) && readFileSync(file('tty'), 'utf8').endsWith('\n'),
  );
  const tty = openSync(readFileSync(file('tty'), 'utf8').trim(), constants.O_WRONLY | constants.O_NOCTTY);
  const lines = Array.from(
    { length: 36 },
    (_, line) => `\x1b[32m●\x1b[0m \x1b[1mRead\x1b[0m part0/file${line}.txt for the work of ${name}\n`,
  );
  writeSync(tty, lines.join(''));

  let spinner;
  let frame = 0;
  const draw = () =>
    writeSync(
      tty,
      `${LAST_LINE}\x1b[33m${FRAMES[frame++ % FRAMES.length]} Working…\x1b[0m (${frame >> 2}s · esc to interrupt)`,
    );
  const still = () => clearTimeout(spinner);
  atCleanUp(() => {
    still();
    closeSync(tty);
  });
  return {
    name,
    workerCommand: readFileSync(file('worker'), 'utf8'),
    /** Agents do not draw in step, so each begins at a moment of its own. */
    work() {
      still();
      draw();
      spinner = setTimeout(() => {
        spinner = setInterval(draw, FRAME_MS);
      }, Math.random() * FRAME_MS);
    },
    show(line) {
      still();
      writeSync(tty, `${LAST_LINE}${line}`);
    },
    tell: (line) => writeFileSync(file('pipe'), `${line}\n`),
  };
}
