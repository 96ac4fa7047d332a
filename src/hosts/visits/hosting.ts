import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { textOf } from '../../files/if-there.ts';
import { readChange } from '../../git/change.ts';
import { isRunning, signal } from '../../panes/processes.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { worktreeOf } from '../../storage/places.ts';
import type { Handlers } from '../side/sessions.ts';

/** Names the process of a visit for as long as that runs. */
export const visitFile = ({ state }: FleetPaths, id: string): string => join(state, '.visits', id);

/** What the host's side does for a person. */
export const visitHandlers = (paths: FleetPaths): Pick<Handlers, 'stay' | 'change' | 'tunnel'> => ({
  // Neither sshd nor Nomad tells a program soon that its person has gone, and one with no terminal is never told.
  async stay({ id }, call) {
    await once(call.signal, 'abort');
    const visitor = JSON.parse(textOf(visitFile(paths, id)) || 'null');
    if (visitor && (await isRunning(visitor))) signal(visitor.pid, 'SIGHUP');
  },
  change: ({ worktree, request }) => readChange(paths, { ...request, checkout: worktreeOf(paths, worktree) }),
  async tunnel({ port }, call) {
    const socket = await open('127.0.0.1', port).catch(() => open('::1', port));
    call.body.pipe(addAbortSignal(call.signal, socket));
    for await (const chunk of socket) await call.part({ type: 'bytes', data: chunk.toString('base64') });
  },
});

async function open(host: string, port: number) {
  const socket = connect({ host, port, noDelay: true });
  await once(socket, 'connect');
  return socket;
}
