import type { GithubInput } from '../../core/delivery/inputs.ts';
import type { RemoteOptions } from '../../git/remotes.ts';
import type { Github } from '../../github/client.ts';
import type { Context } from '../context.ts';
import { linkOf } from './session.ts';

/** What one try of an effect works with. */
export type Visit = Context & {
  api: string;
  github: Github;
  signal: AbortSignal;
  /** For git's own calls to the remote. */
  remote: RemoteOptions;
  /** Feeds what was seen, unless the effect has been called off and so it may be stale. */
  tell(input: GithubInput): void;
};

export async function beginVisit(context: Context, signal = new AbortController().signal): Promise<Visit> {
  const { api, env, connection } = await linkOf(context);
  return {
    ...context,
    api,
    github: connection(signal),
    signal,
    remote: { signal, env },
    tell(input) {
      signal.throwIfAborted();
      context.store.feed(input);
    },
  };
}
