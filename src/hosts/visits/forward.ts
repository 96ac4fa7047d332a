import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { claim, claimBlock, isInUse } from '../../checks/ports.ts';
import { claimsOf } from '../../checks/slots.ts';
import { failed } from '../../core/problem.ts';
import { textOf } from '../../files/if-there.ts';
import { PRIVATE, replaceFile } from '../../files/replace.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { Link } from '../link/link.ts';

/** The link cannot wait for one reader, so what that has not taken lies in memory. */
const MOST_UNREAD = 128 * 1024 * 1024;

export type Forward = Awaited<ReturnType<typeof openForward>>;

/**
 * Leads a loopback port here to the one that `target` names on the host, over the link. It is a port of the fleet's
 * own choice, so a host cannot take one that a program here expects. `name` has it again until it is `forgotten`.
 */
export async function openForward(link: Link, paths: FleetPaths, name: string, target: () => number) {
  const file = join(paths.state, '.forwards', name);
  const port = await portFor(paths, file);
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    carry(link, socket, target());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port,
    close({ forgotten }: { forgotten: boolean }): void {
      server.close();
      for (const socket of sockets) socket.destroy();
      if (forgotten) rmSync(file, { force: true });
    },
  };
}

async function portFor(paths: FleetPaths, file: string): Promise<number> {
  const claims = claimsOf(paths);
  const last = Number(/\d+/.exec(textOf(file))?.[0]);
  if (last && claim(claims, file, last) && !(await isInUse(last))) return last;
  return claimBlock(claims, file, (port) => replaceFile(file, JSON.stringify({ port }), PRIVATE));
}

function carry(link: Link, socket: Socket, port: number): void {
  const closed = new AbortController();
  socket.on('error', () => {}).on('close', () => closed.abort());
  link
    .ask(
      'tunnel',
      { port },
      {
        signal: closed.signal,
        body: (into) => pipeline(socket, into),
        onPart(part) {
          if (socket.writableLength > MOST_UNREAD) throw failed('nobody reads it');
          if (part.type === 'bytes') socket.write(part.data, 'base64');
        },
      },
    )
    .then(
      () => socket.destroySoon(),
      () => socket.destroy(),
    );
}
