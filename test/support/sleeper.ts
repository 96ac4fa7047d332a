import { randomInt } from 'node:crypto';
import { execa } from 'execa';

/** How many processes have that command line. A pid would not do: in a sandbox it is the sandbox's own. */
export const countRunning = async (command: string) =>
  (await execa('ps', ['-eo', 'args'])).stdout.split('\n').filter((line) => line.trim() === command).length;

/** A command that never ends, and is like no other. */
export function sleeper() {
  const command = `sleep 3600.${randomInt(1e9)}`;
  return { command, running: () => countRunning(command) };
}
