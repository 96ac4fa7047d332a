import { setTimeout as sleep } from 'node:timers/promises';
import { type GithubEffect, githubEffects } from '../../core/delivery/effects.ts';
import { messageOf } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { Fault } from '../../github/fault.ts';
import type { Context } from '../context.ts';
import { sessionOf } from './session.ts';
import { beginVisit, type Visit } from './visit.ts';

const FIRST_WAIT_MS = 1000;
const CATCH_UP_MS = 15_000;
const POLLS: GithubEffect['type'][] = ['github/count', 'github/watch', 'github/listen'];

/**
 * Does the work again and again until it is called off, which it is as soon as it has had its effect.
 * The waits begin short, since most news follows a step of ours, and grow to `pollSeconds`.
 */
export async function persist(
  context: Context,
  lane: string,
  signal: AbortSignal,
  work: (visit: Visit) => Promise<unknown>,
): Promise<void> {
  const { store } = context;
  const session = sessionOf(context);
  try {
    for (let wait = FIRST_WAIT_MS; !signal.aborted; wait *= 1.5) {
      const { wake } = session;
      let notBefore = 0;
      try {
        await work(await beginVisit(context, signal));
        session.failing.delete(lane);
        if (session.failing.size === 0 && store.run.github.fault)
          store.feed({ type: 'github/fault', fault: null });
      } catch (error) {
        if (signal.aborted) return;
        notBefore = name(context, lane, error);
      }
      session.answered.set(lane, wake.count);
      const usual = Math.min(wait, store.run.policy.github.pollSeconds * 1000);
      const ended = AbortSignal.any([signal, wake.control.signal]);
      await sleep(Math.max(usual, notBefore - Date.now()), undefined, { signal: ended }).catch(() => {});
    }
  } finally {
    session.failing.delete(lane);
  }
}

/** Has every poll and every failing effect try at once, and waits a while for them. */
export async function pollNow(context: Context): Promise<void> {
  const session = sessionOf(context);
  const { control, count } = session.wake;
  session.wake = { count: count + 1, control: new AbortController() };
  control.abort();
  const isBehind = ({ type, lane }: GithubEffect & { lane: string }) =>
    (POLLS.includes(type) || session.failing.has(lane)) && (session.answered.get(lane) ?? 0) <= count;
  const deadline = performance.now() + CATCH_UP_MS;
  while (performance.now() < deadline && githubEffects(context.store.run).some(isBehind)) await sleep(20);
}

/** Reports a fault, and returns when it is worth trying again. */
function name(context: Context, lane: string, error: unknown): number {
  const session = sessionOf(context);
  const fault = error instanceof Fault ? error : new Fault('unavailable', messageOf(error));
  const { kind, message, retryAt } = fault;
  if (kind === 'token') session.tried = null;
  if (session.failing.get(lane) !== kind) {
    const text = oneLine(session.link?.connection().withoutToken(message) ?? message, 600);
    const stuck = kind !== 'unavailable' && kind !== 'rate-limit';
    context.store.feed({ type: 'github/fault', fault: { text, kind, stuck } });
  }
  session.failing.set(lane, kind);
  return retryAt;
}
