import type { Env } from '../../core/words.ts';
import type { CommitClaims } from '../../github/claims.ts';
import { type Connection, connect } from '../../github/client.ts';
import { Fault } from '../../github/fault.ts';
import type { ProxyFor } from '../../github/proxy.ts';
import { addressIn, findAccess, signInOf } from '../../github/token.ts';
import { upstreamFor } from '../../sandbox/network/upstream.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store.ts';

/** What a supervisor keeps of GitHub in memory, for one run. */
type Session = {
  link: Link | null;
  /** The environment that was last looked in for a token; `null` to have it looked for again. */
  tried: string | null;
  /** By lane: the kind of fault that a failing effect last met, and the wake-up that its last try followed. */
  failing: Map<string, string>;
  answered: Map<string, number>;
  /** Aborted, and replaced, to end every wait between tries. */
  wake: { count: number; control: AbortController };
  commitClaims: CommitClaims;
};

type Link = { api: string; token: string; env: Env; connection: Connection };

const sessions = new WeakMap<Store, Session>();

export function sessionOf({ store }: Context): Session {
  const session = sessions.get(store) ?? {
    link: null,
    tried: null,
    failing: new Map(),
    answered: new Map(),
    wake: { count: 0, control: new AbortController() },
    commitClaims: new Map(),
  };
  sessions.set(store, session);
  return session;
}

/**
 * Signs in as the latest client would, which is how a renewed token arrives. A client with no token, or
 * one for another GitHub, leaves the link as it is.
 */
export async function linkOf(context: Context): Promise<Link> {
  const { settings, store } = context;
  const session = sessionOf(context);
  const { api } = store.run.github;
  const envs = [settings.latest(), session.link?.env ?? settings.env()];
  const usable = envs.filter((env) => !api || addressIn(env) === api);
  const key = signInOf(usable[0] ?? {});
  if (session.link && session.tried === key) return session.link;

  const proxyFor: ProxyFor = (host, scheme) => upstreamFor(host, scheme, session.link?.env ?? {});
  let fault: unknown = new Fault(
    'setup',
    `This run's GitHub is at ${api}. Set GITHUB_API_URL to that, then run: panefleet resume`,
  );
  for (const env of usable) {
    try {
      const access = await findAccess(env);
      if (session.link?.api !== access.api || session.link.token !== access.token) {
        session.link = { ...access, env, connection: connect(access, { proxyFor }) };
      }
      session.link.env = env;
      session.tried = key;
      return session.link;
    } catch (error) {
      fault = error;
    }
  }
  throw fault;
}
