import { randomInt } from 'node:crypto';
import { execa } from 'execa';

/** A command that never ends, and how many of it run. A pid would not do: in a sandbox it is the sandbox's own. */
export function sleeper() {
  const command = `sleep 3600.${randomInt(1e9)}`;
  const running = async () =>
    (await execa('ps', ['-eo', 'args'])).stdout.split('\n').filter((line) => line.trim() === command).length;
  return { command, running };
}
