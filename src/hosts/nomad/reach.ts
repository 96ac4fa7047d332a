import type { Env } from '../../core/words.ts';
import type { Reach } from '../reach.ts';
import { cliEnv } from './api.ts';
import { FOLDER, inTask, TASK } from './task.ts';

export const nomadReach = (allocation: string, env: () => Env): Reach => ({
  folder: FOLDER,
  env: () => cliEnv(env()),
  argv: (remote, { tty, holds } = {}) => ['nomad', ...execArgs(allocation, inTask(remote, holds), tty)],
});

/** With an escape character, a line of the wire or of a person's typing could end the connection. */
export const execArgs = (allocation: string, argv: string[], tty = false): string[] => [
  ...['alloc', 'exec', '-i=true', `-t=${tty}`, '-e', 'none', '-task', TASK, allocation],
  ...argv,
];
