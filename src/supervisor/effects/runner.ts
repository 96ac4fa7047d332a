import { setTimeout as sleep } from 'node:timers/promises';
import { type Effect, effectsDue } from '../../core/effects.ts';
import { changeLanes, effectId } from '../../core/reconcile.ts';
import { Unreachable } from '../../hosts/interface.ts';
import { logTrouble } from '../../storage/log.ts';
import type { Context } from '../context.ts';

type Running = { id: string; abort: AbortController; ended: Promise<void> };

const AGAIN_MS = 2000;

/** These need no config, and are never left half done. */
const ESSENTIAL: Effect['type'][] = ['close', 'land', 'salvage'];

/** Keeps exactly the effects running that the state calls for, one to a lane. */
export function startEffects(
  { store, settings }: Context,
  perform: (effect: Effect, signal: AbortSignal) => Promise<void>,
) {
  const lanes = new Map<string, Running>();
  let allowed: 'all' | 'essential' | 'none' = 'all';
  let scheduled = false;

  function reconcile(): void {
    const may = (effect: Effect) =>
      allowed !== 'none' &&
      (ESSENTIAL.includes(effect.type) ||
        (allowed === 'all' && settings.hasConfig() && settings.untrusted().length === 0));
    const change = changeLanes(lanes, effectsDue(store.run).filter(may));
    for (const { abort } of change.callOff) abort.abort();
    for (const effect of change.start) start(effect);
  }

  function start(effect: Effect): void {
    const abort = new AbortController();
    const { signal } = abort;
    const ended = Promise.resolve()
      .then(() => perform(effect, signal))
      .catch((error) => signal.aborted || error instanceof Unreachable || logTrouble(effect.lane, error))
      // One that is still due when it ends has failed to get anywhere, and is tried again after a while.
      .then(() => sleep(AGAIN_MS, undefined, { signal }).catch(() => {}))
      .then(() => {
        lanes.delete(effect.lane);
        reconcile();
      });
    lanes.set(effect.lane, { id: effectId(effect), abort, ended });
  }

  store.onEntry(() => {
    if (scheduled) return;
    scheduled = true;
    queueMicrotask(() => {
      scheduled = false;
      reconcile();
    });
  });
  reconcile();

  return {
    reconcile,
    /** From now on only closures and a landing go on. */
    windDown(): void {
      allowed = 'essential';
      reconcile();
    },
    async stop(): Promise<void> {
      allowed = 'none';
      reconcile();
      await Promise.all([...lanes.values()].map(({ ended }) => ended));
    },
  };
}
