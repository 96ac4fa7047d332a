import type { Socket } from 'node:net';
import { awayLink, hostNamed } from '../core/hosts/lookup.ts';
import { hostOf } from '../core/hosts/names.ts';
import { panesOf, unitOf } from '../core/lookup.ts';
import type { Attempt, Run } from '../core/state.ts';
import { Unreachable } from '../hosts/interface.ts';
import { mask } from '../secrets/known.ts';
import { lastTranscript } from '../storage/queries.ts';
import { type Context, refOf } from './context.ts';
import { isCutOff, workplaceOf } from './hosts/lookup.ts';
import { sendUpdate } from './publisher.ts';

/** Sends the screens of these attempts as they change. Returns the function that stops it. */
export function streamScreens(context: Context, socket: Socket, keys: string[]): () => void {
  const { sites, store } = context;
  const attempts = keys.flatMap((key) => store.run.live.get(key) ?? []);
  const stops: (() => void)[] = [];
  let isStopped = false;

  /** Those of one machine are read together. In a pool each has its own. */
  async function stream(group: [Attempt, ...Attempt[]]): Promise<void> {
    const [{ key, host }] = group;
    if (host)
      await store.until((run) => isStopped || isShowing(run, key, Boolean(sites.find(host)?.lasting)));
    const workplace = await workplaceOf(context, group[0]);
    if (!workplace || isStopped) return;
    const refs = group.map((attempt) => refOf(context, attempt));
    const send = (attempt: string, text: string) =>
      sendUpdate(socket, { type: 'screen', attempt, text: mask(text) });
    stops.push(workplace.streamScreens(refs, send));
  }

  const groups = new Map<string, [Attempt, ...Attempt[]]>();
  for (const attempt of attempts) {
    const host = hostOf(attempt);
    const place = hostNamed(store.run, host)?.kind === 'nomad' ? `${host} ${attempt.key}` : host;
    groups.set(place, [attempt, ...(groups.get(place) ?? [])]);
  }
  // The view says why a pane cannot be seen.
  for (const group of groups.values()) stream(group).catch(() => {});
  return () => {
    isStopped = true;
    for (const stop of stops) stop();
  };
}

/** A machine streams a pane from whenever that opens. A job has to be running first. */
function isShowing(run: Run, key: string, isMachine: boolean): boolean {
  const attempt = run.live.get(key);
  return isMachine || !attempt || (attempt.pane !== null && !awayLink(run, attempt));
}

export async function peek(context: Context, id: string, colour: boolean): Promise<string> {
  const { paths, store } = context;
  const attempt = panesOf(unitOf(store.run, id)).findLast(({ pane }) => pane);
  if (!attempt) return lastTranscript(paths, id, store.run);
  async function until(holds: (live: Attempt) => boolean): Promise<void> {
    const live = () => store.run.live.get(attempt?.key ?? '');
    await store.until((run, now = live()) => !now || isCutOff(run, now) || holds(now));
    const now = live();
    if (now && isCutOff(store.run, now))
      throw new Unreachable(hostOf(now), awayLink(store.run, now)?.why ?? '');
  }
  await until((now) => !awayLink(store.run, now));
  const workplace = store.run.live.has(attempt.key) ? await workplaceOf(context, attempt) : null;
  const screen = await workplace?.screen(refOf(context, attempt), colour);
  if (screen !== undefined) return mask(screen);
  await until(({ stuck }) => stuck);
  return lastTranscript(paths, id, store.run);
}
