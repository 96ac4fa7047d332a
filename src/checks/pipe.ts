import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';

/** `input` serves a command as both stdout and stderr, which keeps their order. `end` lets go of our hold on it. */
export type Pipe = { input: number | Writable; output: Readable; end(): void };

/**
 * What Node calls a pipe is a socket, on which Linux refuses a script's `echo … > /dev/stderr`, and a file
 * would be emptied by it. A named pipe hangs on macOS once it is full, and WSL's Windows drives have none.
 */
export const openPipe = (): Promise<Pipe> =>
  process.platform === 'linux' ? borrowedPipe() : relayedSocket();

/** Node cannot make a real pipe, so a shell makes one and holds it until we have opened both its ends. */
async function borrowedPipe(): Promise<Pipe> {
  const script = 'exec 3<&0; : | { exec 4<&0; read -r pid _ </proc/self/stat; echo "$pid"; read -r _ <&3; }';
  const shell = spawn('/bin/sh', ['-c', script], { env: {}, stdio: ['pipe', 'pipe', 'ignore'] });
  await once(shell, 'spawn');
  try {
    const { value: pid } = await shell.stdout.iterator({ destroyOnReturn: false }).next();
    const pipe = `/proc/${Number(pid)}/fd/4`;
    const reading = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
    const input = openSync(pipe, constants.O_WRONLY);
    return { input, output: new Socket({ fd: reading, writable: false }), end: () => closeSync(input) };
  } finally {
    shell.stdin.destroy();
    shell.stdout.destroy();
  }
}

/** On macOS /dev/stderr is the descriptor itself, so a socket will do. Only a child gives Node a pair of them. */
export async function relayedSocket(): Promise<Pipe> {
  const cat = spawn('/bin/cat', { stdio: ['pipe', 'pipe', 'ignore'], detached: true });
  await once(cat, 'spawn');
  // `end()` would shut the socket for a service that still writes to it.
  return { input: cat.stdin, output: cat.stdout, end: () => void cat.stdin.destroy() };
}
