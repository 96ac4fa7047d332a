import type { Policy } from '../core/sandbox/policy.ts';
import type { Env } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import { bubblewrapOptions } from './bubblewrap.ts';
import { seatbeltOptions } from './seatbelt.ts';

export const IS_MAC = process.platform === 'darwin';

export const sandboxProgram = (env: Env): string | null =>
  findProgram(IS_MAC ? '/usr/bin/sandbox-exec' : 'bwrap', env.PATH ?? '/usr/bin:/bin');

/**
 * The command that runs `argv` under a policy. No listed host can be reached without `network/gate.ts`.
 * Unless it `lingers`, all that it starts ends with it.
 */
export function wrap(policy: Policy, argv: string[], program: string, { lingers = false } = {}): string[] {
  const options = IS_MAC
    ? seatbeltOptions(policy)
    : [...bubblewrapOptions(policy), ...(lingers ? [] : ['--die-with-parent'])];
  // The shell gives a missing program the status 127, which the sandbox's own exec would not.
  return [program, ...options, '--', '/bin/sh', '-c', 'exec "$@"', 'sh', ...argv];
}
