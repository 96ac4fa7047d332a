import { Writable } from 'node:stream';
import { failed, Problem } from '../../core/problem.ts';
import { describeIssues } from '../../core/schema.ts';
import { NoRoom } from '../../workplace/room.ts';
import { ANSWERS, type Answer, type FromHost, fromHostSchema, type News, type Part } from '../answers.ts';
import { Unreachable } from '../interface.ts';
import type { Name, Requests, ToHost } from '../requests.ts';
import { openWire } from '../wire.ts';
import type { Dialled } from './dial.ts';

/** A call that is called off still waits for its answer, since the host is at work on it until then. */
export type Asking = {
  signal?: AbortSignal;
  onPart?(part: Part): void;
  body?(into: Writable): Promise<void>;
};

export type Ask = <N extends Name>(name: N, args: Requests[N], asking?: Asking) => Promise<Answer<N>>;

type Ends = { host: string; onNews(news: News): void; onBreak(why: string): void };
type Waiting = { onPart?(part: Part): void; answer(value: unknown): void; fail(error: unknown): void };

/** Calls over one connection. `onBreak` comes before any call fails for the break. */
export function openSession({ child, ended, hangUp }: Dialled, { host, onNews, onBreak }: Ends) {
  const waiting = new Map<number, Waiting>();
  let calls = 0;
  let broken: Unreachable | undefined;
  const wire = openWire<ToHost>(child.stdout, child.stdin, {
    receive(message) {
      const { data, error } = fromHostSchema.safeParse(message);
      if (error) throw failed(describeIssues(error));
      receive(data);
    },
    onClose(why) {
      broken = new Unreachable(host, why);
      hangUp();
      onBreak(why);
      for (const { fail } of waiting.values()) fail(broken);
    },
  });
  void ended.then(wire.close);

  function receive(message: FromHost): void {
    if (!('id' in message)) onNews(message);
    else if (message.type === 'part') waiting.get(message.id)?.onPart?.(message.part);
    else if (message.type === 'answer') waiting.get(message.id)?.answer(message.value);
    else waiting.get(message.id)?.fail(problemOf(host, message));
  }

  const ask: Ask = async <N extends Name>(
    name: N,
    args: Requests[N],
    { signal, onPart, body }: Asking = {},
  ) => {
    if (broken) throw broken;
    signal?.throwIfAborted();
    const id = ++calls;
    const abort = (): void => void wire.send({ type: 'abort', id });
    let own: unknown;
    const giveUp = (error: unknown): void => {
      own ??= error;
      abort();
    };
    const answered = new Promise((answer, fail) => {
      const take = (part: Part): void => {
        try {
          if (!own) onPart?.(part);
        } catch (error) {
          giveUp(error);
        }
      };
      waiting.set(id, { onPart: take, answer, fail });
    });
    signal?.addEventListener('abort', abort);
    void wire.send({ type: 'call', id, name, args });
    const send = (data: string | null, done: () => void) =>
      void wire.send({ type: 'body', id, data }).then(done);
    body?.(
      new Writable({
        write: (chunk, _, done) => send(chunk.toString('base64'), done),
        final: (done) => send(null, done),
      }),
    ).catch(giveUp);
    try {
      const { data, error } = ANSWERS[name].safeParse(await answered);
      if (own) throw own;
      if (error) throw failed(`the host ${host} answered with what cannot be read: ${describeIssues(error)}`);
      return data as Answer<N>;
    } catch (error) {
      throw error === broken ? error : (own ?? error);
    } finally {
      waiting.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  };

  return { ask, close: wire.close };
}

function problemOf(
  host: string,
  { status, message, fullDisk }: Extract<FromHost, { type: 'problem' }>,
): Problem {
  const said = `on ${host}, ${message.slice(0, 20_000)}`;
  if (!fullDisk) return new Problem(status, said);
  return Object.assign(new NoRoom(`${host}:${fullDisk}`, ''), { message: said });
}
