import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { git } from '../../git/run.ts';
import { guarded } from '../../storage/log.ts';
import type { Answer, News } from '../answers.ts';
import { firstTry } from '../first-try.ts';
import { type LinkState, type RemoteOptions, Unreachable } from '../interface.ts';
import { dial } from './dial.ts';
import { requirePortable } from './portable.ts';
import { type Ask, openSession } from './session.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;
/** Many servers ban an address whose logins keep failing. */
const REFUSED = /Permission denied|Too many authentication failures/;
const REFUSED_PAUSE_MS = 180_000;

/** One spell of being up, with what the host said at its start. `ahead` is by how much its clock is. */
export type Connection = Omit<Answer<'hello'>, 'now'> & { ask: Ask; ahead: number };

export type Link = ReturnType<typeof holdLink>;

/** Keeps one connection to a host, and makes another whenever that breaks. */
export function holdLink(options: RemoteOptions) {
  const { paths, name: host } = options;
  const leaving = new AbortController();
  const listeners = { up: [] as ((connection: Connection) => void)[], news: [] as ((news: News) => void)[] };
  let state: LinkState = { is: 'connecting' };
  let current: Connection | undefined;
  const { tried, heard } = firstTry();

  function become(next: LinkState): void {
    const isNews = JSON.stringify(next) !== JSON.stringify(state);
    state = next;
    if (isNews && !leaving.signal.aborted) guarded(`following the host ${host}`, options.onLink)(next);
    heard();
  }

  function fall(why: string): void {
    current = undefined;
    become({ is: 'down', why: oneLine(why, 500) });
  }

  function tell(news: News): void {
    for (const listener of listeners.news) guarded(`hearing the host ${host}`, listener)(news);
  }

  async function connect(): Promise<void> {
    const objectFormat = await git(paths.root, ['rev-parse', '--show-object-format']);
    await requirePortable(paths, ['HEAD']);
    await options.reach.makeWay?.();
    leaving.signal.throwIfAborted();
    const dialled = await dial(options, { folder: paths.folder, objectFormat }, leaving.signal);
    await new Promise<void>((resolve) => {
      let isBroken = false;
      /** What comes before the host is admitted may be another machine's. */
      let early: News[] | undefined = [];
      const { ask, close } = openSession(dialled, {
        host,
        onNews: (news) => (early ? early.push(news) : tell(news)),
        onBreak(why) {
          isBroken = true;
          fall(why);
          resolve();
        },
      });
      const greeted = ({ now, ...hello }: Answer<'hello'>): void => {
        if (isBroken) return;
        options.admit?.(hello.facts);
        for (const news of early ?? []) tell(news);
        early = undefined;
        current = { ...hello, ask, ahead: now - Date.now() };
        for (const listener of listeners.up) listener(current);
        become({ is: 'up', ...hello.facts });
      };
      ask('hello', null)
        .then(greeted)
        .catch((error) => close(messageOf(error)));
    });
  }

  async function keepUp(): Promise<void> {
    for (let pause = FIRST_PAUSE_MS; !leaving.signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const began = performance.now();
      await connect().catch((error) => fall(messageOf(error)));
      if (performance.now() - began > LONGEST_PAUSE_MS) pause = FIRST_PAUSE_MS;
      const isRefused = state.is === 'down' && REFUSED.test(state.why);
      await sleep(isRefused ? REFUSED_PAUSE_MS : pause, undefined, { signal: leaving.signal }).catch(
        () => {},
      );
    }
  }
  const running = keepUp();

  async function connection(): Promise<Connection> {
    await tried;
    if (current) return current;
    throw new Unreachable(host, state.is === 'down' ? state.why : 'it is not connected');
  }

  // With a connection there is no pause, so calls go out in the order in which they were made.
  const ask: Ask = (...args) => current?.ask(...args) ?? connection().then(({ ask }) => ask(...args));

  return {
    ask,
    connection,
    state: (): LinkState => state,
    current: (): Connection | undefined => current,
    onUp: (listener: (connection: Connection) => void): void => void listeners.up.push(listener),
    onNews: (listener: (news: News) => void): void => void listeners.news.push(listener),
    /** `last` is asked first, and the break that it may cause is not told. */
    async leave(last?: (connection: Connection) => Promise<unknown>): Promise<void> {
      options = { ...options, onLink() {} };
      if (current) await last?.(current).catch(() => {});
      leaving.abort();
      await running;
    },
  };
}
