import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { textOf } from '../../files/if-there.ts';
import { readChange } from '../../git/change.ts';
import { signal } from '../../panes/processes.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { worktreeOf } from '../../storage/places.ts';
import type { Handlers } from '../side/sessions.ts';

const LOOK_EVERY_MS = 100;

/** Has the id of a visit's process. */
export const visitFile = ({ state }: FleetPaths, id: string): string => join(state, '.visits', id);

/** What the host's side does for a person. */
export const visitHandlers = (paths: FleetPaths): Pick<Handlers, 'stay' | 'change' | 'tunnel'> => ({
  async stay({ id }, call) {
    const file = visitFile(paths, id);
    const pid = () => Number(textOf(file));
    while (!call.signal.aborted && (!pid() || isAlive(pid()))) await sleep(LOOK_EVERY_MS);
    // Neither sshd nor Nomad tells a program soon that its person has gone, and one with no terminal is never told.
    if (pid() && isAlive(pid())) signal(pid(), 'SIGHUP');
    rmSync(file, { force: true });
  },
  change: ({ worktree, request }) => readChange(paths, { ...request, checkout: worktreeOf(paths, worktree) }),
  async tunnel({ port }, call) {
    const socket = await open('127.0.0.1', port).catch(() => open('::1', port));
    call.body.pipe(addAbortSignal(call.signal, socket));
    for await (const chunk of socket) await call.part({ type: 'bytes', data: chunk.toString('base64') });
  },
});

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function open(host: string, port: number) {
  const socket = connect({ host, port, noDelay: true });
  await once(socket, 'connect');
  return socket;
}
