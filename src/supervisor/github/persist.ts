import { setTimeout as sleep } from 'node:timers/promises';
import type { GithubInput } from '../../core/github/inputs.ts';
import { messageOf } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import type { RemoteOptions } from '../../git/remotes.ts';
import type { Github } from '../../github/client.ts';
import { Fault } from '../../github/fault.ts';
import type { Context } from '../context.ts';
import { linkOf, sessionOf } from './session.ts';

/** What one try of an effect works with. */
export type Turn = Context & {
  api: string;
  github: Github;
  signal?: AbortSignal;
  /** For git's own calls to the remote. */
  remote: RemoteOptions;
  /** Feeds what was seen, unless the effect has been called off and so it may be stale. */
  tell(input: GithubInput): void;
};

const FIRST_WAIT_MS = 1000;

export async function beginTurn(context: Context, signal?: AbortSignal): Promise<Turn> {
  const { api, env, connection } = await linkOf(context);
  return {
    ...context,
    api,
    github: connection(signal),
    signal,
    remote: { signal, env },
    tell(input) {
      signal?.throwIfAborted();
      context.store.feed(input);
    },
  };
}

/**
 * Does the work again and again until it is called off, which it is as soon as it has had its effect.
 * The waits begin short, since most news follows a step of ours, and grow to `pollSeconds`.
 */
export async function persist(context: Context, signal: AbortSignal, work: (turn: Turn) => Promise<unknown>) {
  const { store } = context;
  const session = sessionOf(context);
  try {
    for (let wait = FIRST_WAIT_MS; !signal.aborted; wait *= 1.5) {
      let notBefore = 0;
      try {
        await work(await beginTurn(context, signal));
        session.failing.delete(work);
        if (session.failing.size === 0 && store.run.github.fault)
          store.feed({ type: 'github/fault', fault: null });
      } catch (error) {
        if (!signal.aborted) notBefore = name(context, work, error);
      }
      const usual = Math.min(wait, store.run.policy.github.pollSeconds * 1000);
      await sleep(Math.max(usual, notBefore - Date.now()), undefined, { signal }).catch(() => {});
    }
  } finally {
    session.failing.delete(work);
  }
}

/** Reports a fault, and returns when it is worth trying again. */
function name(context: Context, work: object, error: unknown): number {
  const session = sessionOf(context);
  const fault = error instanceof Fault ? error : new Fault('unavailable', messageOf(error));
  const { kind, message, detail } = fault;
  if (kind === 'token') session.tried = null;
  if (session.failing.get(work) !== kind) {
    const text = oneLine(session.link?.connection().withoutToken(message) ?? message, 600);
    const stuck = kind !== 'unavailable' && kind !== 'rate-limit';
    context.store.feed({ type: 'github/fault', fault: { text, kind, stuck } });
  }
  session.failing.set(work, kind);
  return detail.retryAt ?? 0;
}
