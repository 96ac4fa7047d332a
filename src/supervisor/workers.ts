import type { Event } from '../core/events.ts';
import { messageOf } from '../core/problem.ts';
import { adoption } from '../core/reconcile.ts';
import type { PaneRef } from '../core/records.ts';
import type { Attempt } from '../core/state.ts';
import { masked } from '../secrets/known.ts';
import type { Observed } from '../workplace/interface.ts';
import { type Context, refOf } from './context.ts';
import { listenerFor } from './listener.ts';

export type Workers = Awaited<ReturnType<typeof watchWorkers>>;

/** Adopts the panes that outlived the last supervisor, then follows every attempt from launch to closure. */
export async function watchWorkers(context: Context, onChange: () => void) {
  const { store, settings, workplace } = context;
  const workers = new Map<string, Observed>();

  function follow(attempt: Attempt | undefined): void {
    if (!attempt || workers.has(attempt.key)) return;
    const config = settings.hasConfig() ? settings.config() : null;
    const watched = { ...refOf(context, attempt), agent: attempt.agent, since: attempt.reservedAt, config };
    const worker = workplace.observe(watched, listenerFor(context, attempt, onChange));
    workers.set(attempt.key, worker);
    worker.drain();
  }

  function react(event: Event): void {
    if (event.type === 'attempt/launched') follow(store.run.live.get(event.attempt));
    if (event.type === 'attempt/closed') {
      workers.get(event.attempt)?.stop(true);
      workers.delete(event.attempt);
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
  async function closeStray({ id, marker }: PaneRef): Promise<void> {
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

  const live = [...store.run.live.values()];
  const { found, strays } = await workplace.adopt(live.map((attempt) => refOf(context, attempt)));
  for (const [place, attempt] of live.entries()) {
    const seen = adoption(attempt, found[place] ?? { pane: undefined, fenced: false });
    if (!seen) continue;
    follow(attempt);
    store.insist(seen);
  }
  await Promise.all(strays.map(closeStray));
  // Not from within the entry's own telling, since following an attempt may feed the store.
  store.onEntry(({ events }) => queueMicrotask(() => events.forEach(react)));

  return {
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
