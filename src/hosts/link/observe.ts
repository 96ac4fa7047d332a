import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/problem.ts';
import type { Stall } from '../../core/records.ts';
import type { Reading } from '../../core/view/types.ts';
import { guarded, logTrouble } from '../../storage/log.ts';
import type { Listener, Observed, Watched } from '../../workplace/interface.ts';
import type { News, Told } from '../answers.ts';
import { Unreachable } from '../interface.ts';
import type { Stance } from '../requests.ts';
import { forWatching } from '../travelling.ts';
import type { Connection, Link } from './link.ts';

const RETRY_MS = 1000;

type OfAttempt = Extract<News, { marker: string }>;

/** Follows attempts on a host, through any number of breaks. Each listener hears each thing once, and in order. */
export function observeOver(link: Link, fetch: (sha: string) => Promise<void>) {
  const followed = new Map<string, ReturnType<typeof follow>>();
  link.onUp((connection) => {
    for (const { resume } of followed.values()) resume(connection);
  });
  link.onNews((news) => 'marker' in news && followed.get(news.marker)?.take(news));

  function follow(watched: Watched, listener: Listener) {
    const { key, marker, since } = watched;
    const quietly = (asked: Promise<unknown>): void => void asked.catch(() => {});
    const stanceNow = (): Stance => ({
      quietMinutes: listener.quietMinutes(),
      autopilot: listener.autopilot(),
      isLive: listener.isLive(),
    });
    const reason = 'its host has not told of it yet';
    let reading: Reading = {
      activity: 'starting',
      reason,
      since,
      dialog: null,
      heartbeat: null,
      quietSince: null,
    };
    let stall: Stall | null | undefined;
    let stanceSent = '';
    let lastHeard = 0;
    let isStopped = false;
    /** The connection over which nothing has been missed. */
    let whole: Connection | undefined;
    let line: Promise<void> = Promise.resolve();

    function resume({ ask, ahead }: Connection): void {
      const stance = stanceNow();
      stanceSent = JSON.stringify(stance);
      const config = watched.config && forWatching(watched.config);
      ask('observe', { watched: { ...watched, since: since + ahead, config }, stance }).catch(
        (error) => error instanceof Unreachable || logTrouble(`observing ${key}`, error),
      );
    }

    function take(news: OfAttempt): void {
      const connection = link.current();
      if (news.type === 'from-start') whole = connection;
      else if (connection && connection === whole) line = line.then(() => deliver(news, connection));
    }

    /** What is left when a link breaks is told again over the next. */
    async function deliver(news: Exclude<OfAttempt, { type: 'from-start' }>, connection: Connection) {
      while (!isStopped && connection === link.current()) {
        try {
          if (news.type === 'seen') return see(news, connection.ahead);
          if (news.number > lastHeard) await hear(news.told, news.number);
          lastHeard = Math.max(lastHeard, news.number);
          return quietly(connection.ask('heard', { marker, number: news.number }));
        } catch (error) {
          if (error instanceof Unreachable) return;
          logTrouble(`hearing of ${key}`, error);
          await sleep(RETRY_MS);
        }
      }
    }

    function see(seen: Extract<News, { type: 'seen' }>, ahead: number): void {
      const { since, heartbeat, quietSince } = seen.reading;
      const gist = ({ activity, dialog, heartbeat, quietSince }: Reading) =>
        `${activity} ${dialog?.fingerprint} ${heartbeat?.at} ${quietSince}`;
      const before = gist(reading);
      reading = {
        ...seen.reading,
        since: since - ahead,
        heartbeat: heartbeat && { ...heartbeat, at: heartbeat.at - ahead },
        quietSince: quietSince && quietSince - ahead,
      };
      stall = seen.stall;
      listener.stall(stall);
      if (gist(reading) !== before) listener.changed();
    }

    async function hear(told: Told, number: number): Promise<void> {
      if (told.type === 'bad-report') return listener.badReport(told.why);
      if (told.type === 'heard') return listener.heard(told.text);
      if (told.type === 'exited' || told.type === 'vanished')
        return told.type === 'exited' || listener.isLive()
          ? listener.ended({ ...told, attempt: key })
          : undefined;
      if (told.type !== 'report') return listener.saw(told);
      const { report, id } = told;
      const fault = report.kind === 'done' && (await fetch(report.sha).catch((error: unknown) => error));
      if (fault instanceof Unreachable) throw fault;
      if (isStopped || report.kind === 'heartbeat') return;
      if (fault) listener.badReport(`its commit could not be fetched: ${messageOf(fault)}`);
      else listener.report(report, id ?? `${number}.json`);
    }

    /** `told` makes the host tell all that it has. Throws unless the listener has then heard it. */
    async function heardAfter<Result>(told: (connection: Connection) => Promise<Result>): Promise<Result> {
      const connection = await link.connection();
      const result = await told(connection);
      await line;
      // It fails if the connection broke meanwhile.
      if (connection !== link.current()) await connection.ask('drain', { marker });
      return result;
    }

    const observed: Observed = {
      reading: () => reading,
      // The host does both by itself.
      drain() {},
      measure() {},
      caughtUp: () => heardAfter(({ ask }) => ask('drain', { marker })),
      tick(): void {
        if (!whole || whole !== link.current()) return;
        if (stall !== undefined) guarded(`hearing of ${key}`, listener.stall)(stall);
        const stance = stanceNow();
        if (JSON.stringify(stance) !== stanceSent) quietly(whole.ask('stance', { marker, stance }));
        stanceSent = JSON.stringify(stance);
      },
      send(text, beforeTyping) {
        let goOn = (): void => {};
        const onPart = (): void => {
          beforeTyping?.();
          goOn();
        };
        const body = async (into: { end(): void }): Promise<void> => {
          goOn = () => into.end();
        };
        return link.ask('type', { marker, text }, { onPart, body });
      },
      nudge: (text) => link.ask('nudge', { marker, text }),
      pick: (fingerprint, option) => link.ask('pick', { marker, fingerprint, option }),
      stop(isClosed): void {
        isStopped = true;
        if (followed.get(marker)?.observed === observed) followed.delete(marker);
        if (isClosed && link.current()) quietly(link.ask('forget', { marker }));
      },
    };
    return { observed, resume, take, heardAfter };
  }

  return {
    observe(watched: Watched, listener: Listener): Observed {
      const attempt = follow(watched, listener);
      followed.get(watched.marker)?.observed.stop();
      followed.set(watched.marker, attempt);
      const connection = link.current();
      if (connection) attempt.resume(connection);
      return attempt.observed;
    },
    /** Returns once the attempt's listener has heard the last of it. What no listener waits for is dropped. */
    async closing<Ended extends { survivors: number[] }>(
      marker: string,
      close: (connection: Connection) => Promise<Ended>,
    ) {
      const attempt = followed.get(marker);
      if (attempt) return attempt.heardAfter(close);
      const ended = await close(await link.connection());
      if (ended.survivors.length === 0) await link.ask('forget', { marker });
      return ended;
    },
  };
}
