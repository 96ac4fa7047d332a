import type { Event } from '../core/events.ts';
import { panesOf } from '../core/lookup.ts';
import { messageOf } from '../core/problem.ts';
import { adoption } from '../core/reconcile.ts';
import type { PaneRef } from '../core/records.ts';
import { writes } from '../core/roles.ts';
import type { Attempt, Unit } from '../core/state.ts';
import { masked } from '../secrets/known.ts';
import { markerOf } from '../storage/places.ts';
import type { Observed, Workplace } from '../workplace/interface.ts';
import { type Context, refOf } from './context.ts';
import { listenerFor } from './listener.ts';

export type Workers = Awaited<ReturnType<typeof watchWorkers>>;

/** Adopts the panes that outlived the last supervisor, then follows every attempt from launch to closure. */
export async function watchWorkers(context: Context, onChange: () => void) {
  const { paths, sites, store, settings } = context;
  const workers = new Map<string, Observed>();
  const places = new Map<string, Workplace>();

  function follow(key: string, workplace: Workplace): Observed | undefined {
    const attempt = store.run.live.get(key);
    if (!attempt || places.get(key) === workplace) return workers.get(key);
    // Its host is reached in another way now.
    workers.get(key)?.stop();
    const config = settings.hasConfig() ? settings.config() : null;
    const watched = { ...refOf(context, attempt), agent: attempt.agent, since: attempt.reservedAt, config };
    const worker = workplace.observe(watched, listenerFor(context, attempt, onChange));
    workers.set(key, worker);
    places.set(key, workplace);
    worker.drain();
    return worker;
  }

  function react(event: Event): void {
    if (event.type === 'attempt/closed') {
      workers.get(event.attempt)?.stop(true);
      workers.delete(event.attempt);
      places.delete(event.attempt);
    }
    if (event.type === 'autopilot-set') for (const worker of workers.values()) worker.tick();
    if (event.type === 'unit/merged' || event.type === 'unit/dropped') settings.forget(event.unit);
    if (event.type !== 'attempt/nudged' || event.text === null) return;
    const worker = workers.get(event.attempt);
    const unit = store.run.live.get(event.attempt)?.unit ?? null;
    if (!worker) return;
    worker.nudge(event.text).catch((error) =>
      store.insist({
        type: 'noted',
        unit,
        text: `a message to its agent was not delivered: ${messageOf(error)}`,
      }),
    );
  }

  /** As after a damaged run's folder was moved away. It would be one more than the cap allows. */
  async function closeStray(workplace: Workplace, { id, marker }: PaneRef): Promise<void> {
    const left = await workplace
      .close({ run: store.run.id, key: marker, marker })
      .then(({ survivors }) => String(survivors), messageOf);
    const text = `pane ${id}, which this run's journal does not know,`;
    if (!left)
      return store.insist({
        type: 'noted',
        unit: null,
        text: `${text} is closed; its worktree keeps its work`,
      });
    const breach = {
      unit: null,
      cause: 'stray-pane',
      of: marker,
      text: `${text} would not end, and keeps a slot: ${left}`,
    } as const;
    store.insist({ type: 'incident', breach });
  }

  async function adopt(workplace: Workplace, isThere: (attempt: Attempt) => boolean): Promise<void> {
    const live = [...store.run.live.values()].filter(isThere);
    const { found, strays } = await workplace.adopt(live.map((attempt) => refOf(context, attempt)));
    const adopting = live.map(async (attempt, place) => {
      const seen = adoption(attempt, found[place] ?? { pane: undefined, fenced: false });
      if (!seen) return;
      const caughtUp = follow(attempt.key, workplace)?.caughtUp?.();
      if (caughtUp) await caughtUp;
      store.insist(seen);
    });
    await Promise.all(adopting);
    // One that was given up is closed by its salvage.
    const known = [...store.run.hosts.leftovers.values(), ...live.map((attempt) => ({ attempt }))];
    const markers = known.flatMap(({ attempt }) => (attempt ? markerOf(paths, attempt) : []));
    const unknown = strays.filter(({ marker }) => !markers.includes(marker));
    await Promise.all(unknown.map((pane) => closeStray(workplace, pane)));
  }

  await adopt(context.workplace, ({ host }) => !host);
  // Not from within the entry's own telling, since following an attempt may feed the store.
  store.onEntry(({ events }) => queueMicrotask(() => events.forEach(react)));

  return {
    adopt,
    follow: (key: string, workplace: Workplace): void => void follow(key, workplace),
    /** The workplace that has a unit's worktree, if any is at hand. */
    homeOf: (unit: Unit): Workplace | undefined =>
      sites.find(unit.host)?.lasting ?? places.get(panesOf(unit).find(writes)?.key ?? ''),
    get: (key: string): Observed | undefined => workers.get(key),
    reading: (key: string) => masked(workers.get(key)?.reading()),
    /** Takes in what a closed pane reported or used at the very end. */
    lastLook(key: string): void {
      workers.get(key)?.drain();
      workers.get(key)?.measure();
    },
    tick(): void {
      for (const worker of workers.values()) worker.tick();
    },
    stop(): void {
      for (const worker of workers.values()) worker.stop();
    },
  };
}
