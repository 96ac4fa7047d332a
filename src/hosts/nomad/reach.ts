import type { Env } from '../../core/words.ts';
import type { Reach } from '../reach.ts';
import { cliEnv } from './api.ts';
import { FOLDER, inTask, TASK } from './task.ts';

export const nomadReach = (allocation: string, env: () => Env): Reach => ({
  folder: FOLDER,
  env: () => cliEnv(env()),
  argv: (remote, { tty, holds } = {}) => ['nomad', ...execArgs(allocation, inTask(remote, holds), tty)],
  forward: (here, there) => [
    process.execPath,
    ...['-e', LISTEN, String(here), ...execArgs(allocation, ['node', '-e', CONNECT, String(there)])],
  ],
});

// Nomad forwards no ports, so each connection rides an exec of its own.
const LISTEN = `const [port, ...args] = process.argv.slice(1);
net.createServer((socket) => {
  const exec = child_process.spawn('nomad', args, { stdio: ['pipe', 'pipe', 'ignore'] });
  stream.pipeline(socket, exec.stdin, () => {});
  stream.pipeline(exec.stdout, socket, () => {});
}).listen(port, '127.0.0.1');`;
const CONNECT = `const socket = net.connect(process.argv[1], 'localhost');
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('close', () => process.stdin.destroy());`;

/** With an escape character, a line of the wire or of a person's typing could end the connection. */
export const execArgs = (allocation: string, argv: string[], tty = false): string[] => [
  ...['alloc', 'exec', '-i=true', `-t=${tty}`, '-e', 'none', '-task', TASK, allocation],
  ...argv,
];
