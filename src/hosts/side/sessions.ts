import type { Socket } from 'node:net';
import { PassThrough, type Readable } from 'node:stream';
import { messageOf, Problem } from '../../core/problem.ts';
import { mask } from '../../secrets/known.ts';
import { logTrouble } from '../../storage/log.ts';
import { NoRoom } from '../../workplace/room.ts';
import type { Answer, FromHost, News, Part } from '../answers.ts';
import type { Name, Requests, ToHost } from '../requests.ts';
import { openWire, type Wire } from '../wire.ts';

export type Call = { signal: AbortSignal; body: Readable; part(part: Part): Promise<void> };

export type Handlers = { [N in Name]: (args: Requests[N], call: Call) => Answer<N> | Promise<Answer<N>> };

/** These start or end processes, or say which there are. None may run beside what an earlier link left unfinished. */
const AFTER_THE_LAST: Name[] = [
  'adopt',
  'checkout',
  'setUp',
  'launch',
  'check',
  'close',
  'sweep',
  'salvage',
  'abandon',
];

/** Serves one link at a time. A new one ends the last, which may be frozen, and the end of one calls off its calls. */
export function holdSessions() {
  let current: Wire<FromHost> | undefined;
  const underWay = new Set<Promise<unknown>>();

  function open(socket: Socket, handlers: Handlers): void {
    current?.close('another link came');
    const earlier = Promise.allSettled(underWay);
    const calls = new Map<number, { abort: AbortController; body: PassThrough }>();
    const wire = openWire<FromHost>(socket, socket, {
      receive: (message) => receive(message as ToHost),
      onClose() {
        if (current === wire) current = undefined;
        for (const id of calls.keys()) receive({ type: 'abort', id });
        socket.destroy();
      },
    });
    current = wire;
    socket.on('close', () => wire.close('it ended')).on('end', () => wire.close('it ended'));

    function receive(message: ToHost): void {
      const call = calls.get(message.id);
      if (message.type === 'call') {
        const answering = answer(message).finally(() => underWay.delete(answering));
        underWay.add(answering);
      } else if (message.type === 'abort') {
        call?.abort.abort();
        call?.body.end();
      } else if (message.data === null) call?.body.end();
      else if (call?.body.writable) call.body.write(message.data, 'base64');
    }

    async function answer({ id, name, args }: Extract<ToHost, { type: 'call' }>): Promise<void> {
      const [abort, body] = [new AbortController(), new PassThrough()];
      calls.set(id, { abort, body });
      const call: Call = {
        signal: abort.signal,
        body,
        part: (part) => wire.send({ type: 'part', id, part }),
      };
      try {
        if (AFTER_THE_LAST.includes(name)) await earlier;
        abort.signal.throwIfAborted();
        void wire.send({ type: 'answer', id, value: await handlers[name](args as never, call) });
      } catch (error) {
        if (!(error instanceof Problem || abort.signal.aborted)) logTrouble(name, error);
        const status = error instanceof Problem ? error.status : 1;
        const fullDisk = error instanceof NoRoom ? error.folder : undefined;
        void wire.send({ type: 'problem', id, status, message: mask(messageOf(error)), fullDisk });
      } finally {
        calls.delete(id);
      }
    }
  }

  return {
    open,
    /** With no link it is dropped. */
    tell: (news: News): void => void current?.send(news),
    isIdle: (): boolean => !current && underWay.size === 0,
    async end(): Promise<void> {
      current?.close('it is leaving');
      await Promise.allSettled(underWay);
    },
  };
}
