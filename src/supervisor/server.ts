import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { messageOf, Problem } from '../core/problem.ts';
import { onJsonLines } from '../protocol/json-lines.ts';
import { type Message, parseMessage, type Response } from '../protocol/messages.ts';
import { PING, PROTOCOL_VERSION } from '../protocol/sender.ts';
import { logTrouble } from '../storage/log.ts';

/** Returns the value to answer with, or `undefined` where the connection stays open or is to go unanswered. */
export type Handler = (message: Message, socket: Socket) => Promise<unknown>;

/** Listens for clients. Only the holder of the lock gets here, so a socket file that is in the way is stale. */
export async function serve(path: string, handle: Handler): Promise<() => void> {
  const server = createServer((socket) => {
    socket.on('error', () => {});
    onJsonLines(socket, async (line) => {
      if ((line as typeof PING | null)?.type === PING.type)
        return void socket.write(`${JSON.stringify(PING)}\n`);
      const response = await Promise.resolve(line)
        .then((sent) => handle(parseMessage(sent), socket))
        .then((value) => ({ value, protocol: PROTOCOL_VERSION }), asProblem);
      // After a problem the connection stays, or a subscriber would only connect and meet it again.
      if ('problem' in response) socket.write(`${JSON.stringify(response)}\n`);
      else if (response.value !== undefined) socket.end(`${JSON.stringify(response)}\n`);
    });
  });
  rmSync(path, { force: true });
  await once(server.listen({ path, backlog: 1024 }), 'listening');
  chmodSync(path, 0o600);
  return () => void server.close();
}

function asProblem(error: unknown): Response<never> {
  if (!(error instanceof Problem)) logTrouble('answering a client', error);
  return { problem: { status: error instanceof Problem ? error.status : 1, message: messageOf(error) } };
}
