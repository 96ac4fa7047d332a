import type { Event } from '../../core/events.ts';
import { messageOf } from '../../core/problem.ts';
import { adoption } from '../../core/reconcile.ts';
import type { Attempt } from '../../core/state.ts';
import { listPanes } from '../../panes/launch.ts';
import { endProcesses } from '../../panes/processes.ts';
import { hasReported } from '../../protocol/attempt-folder.ts';
import { folderOf, markerOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';
import { nudge } from './typing.ts';
import { followWorker, type Worker } from './worker.ts';

export type Workers = Awaited<ReturnType<typeof watchWorkers>>;

/** Adopts the panes that outlived the last supervisor, then follows every attempt from launch to closure. */
export async function watchWorkers(context: Context, onChange: () => void) {
  const { paths, store, tmux } = context;
  const workers = new Map<string, Worker>();

  function follow(attempt: Attempt | undefined): void {
    if (!attempt || workers.has(attempt.key)) return;
    const worker = followWorker(context, attempt, onChange);
    workers.set(attempt.key, worker);
    worker.drain();
  }

  function react(event: Event): void {
    if (event.type === 'attempt/launched') follow(store.run.live.get(event.attempt));
    if (event.type === 'attempt/closed') {
      workers.get(event.attempt)?.stop();
      workers.delete(event.attempt);
    }
    if (event.type === 'unit/merged' || event.type === 'unit/dropped') context.settings.forget(event.unit);
    if (event.type !== 'attempt/nudged' || event.text === null) return;
    const worker = workers.get(event.attempt);
    const unit = store.run.live.get(event.attempt)?.unit ?? null;
    if (!worker) return;
    nudge(tmux, worker, event.text).catch((error) =>
      store.insist({
        type: 'noted',
        unit,
        text: `a message to its agent was not delivered: ${messageOf(error)}`,
      }),
    );
  }

  const panes = new Map((await listPanes(tmux)).map((pane) => [pane.marker, pane]));
  for (const attempt of [...store.run.live.values()]) {
    const marker = markerOf(paths, attempt);
    const found = panes.get(marker);
    const seen = adoption(attempt, {
      pane: found && { id: found.id, marker, pid: found.pid, startedAt: found.startedAt },
      fenced: hasReported(folderOf(paths, store.run, attempt)),
    });
    if (seen) {
      follow(attempt);
      store.insist(seen);
    } else {
      // It is launched afresh, once whatever its setup had started is gone.
      await endProcesses({ marker });
    }
  }
  // Not from within the entry's own telling, since following an attempt may feed the store.
  store.onEntry(({ events }) => queueMicrotask(() => events.forEach(react)));

  return {
    get: (key: string): Worker | undefined => workers.get(key),
    reading: (key: string) => workers.get(key)?.reading(),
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
