import { randomUUID } from 'node:crypto';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { type Fault, faultOf, isFault } from './fault.ts';
import type { ProxyFor } from './proxy.ts';
import { type Access, tokenVariables } from './token.ts';
import { transport } from './transport.ts';

const Client = Octokit.plugin(paginateRest, retry, throttling);
/** Later versions drop `merge_commit_sha`, by which a merge is proven. */
const API_VERSION = '2022-11-28';
const LONGEST_WAIT_SECONDS = 5;
/** Statuses that asking again at once would not change. */
const ANSWERS = [400, 401, 403, 404, 405, 409, 410, 422, 429, 451];

export type Github = {
  rest: InstanceType<typeof Client>;
  graphql: <Data>(query: string, variables: Record<string, unknown>) => Promise<Data>;
  /** Whose token it is; `null` for an app's, which belongs to no user. */
  viewer: () => Promise<string | null>;
  withoutToken: (text: string) => string;
};

/** Gives a client that stops asking once the signal is aborted. A write that has been sent is seen through. */
export type Connection = (signal?: AbortSignal) => Github;

type Options = { timeoutMs?: number; retryMs?: number; proxyFor?: ProxyFor };

/** Every error of its clients is a Fault. Keep it: it remembers ETags and rate limits. */
export function connect(
  { api, token }: Access,
  { timeoutMs = 30_000, retryMs = 1000, proxyFor = () => null }: Options = {},
): Connection {
  const send = transport(timeoutMs, proxyFor);
  const id = randomUUID();
  let limit: Fault | undefined;
  let login: string | null | undefined;

  const named = (error: unknown, request: string): never => {
    const fault = faultOf(error, request, token, tokenVariables(api));
    if (fault.kind === 'rate-limit') limit = fault;
    throw fault;
  };

  return (signal) => {
    const rest = new Client({
      auth: token,
      baseUrl: api,
      userAgent: 'panefleet',
      log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
      request: { fetch: (url: string, init: RequestInit) => send(url, { ...init, signal }) },
      retry: { retries: 2, retryAfterBaseValue: retryMs, doNotRetry: ANSWERS },
      throttle: { id, onRateLimit: waitsBriefly, onSecondaryRateLimit: waitsBriefly },
    });
    rest.hook.wrap('request', async (request, options) => {
      // GitHub bans clients that keep asking while they are limited.
      if (limit && Date.now() < limit.retryAt) throw limit;
      options.headers['x-github-api-version'] = API_VERSION;
      // A write that seemed to fail may have been done. Its caller looks before it writes again.
      options.request = { ...options.request, ...(options.method === 'GET' ? {} : { retries: 0 }) };
      try {
        return await request(options);
      } catch (error) {
        const { pathname } = new URL(rest.request.endpoint.parse(options).url);
        return named(error, `${options.method} ${pathname}`);
      }
    });
    return {
      rest,
      graphql: <Data>(query: string, variables: Record<string, unknown>) =>
        rest.graphql<Data>(query, variables).catch((error) => named(error, 'a GraphQL request')),
      async viewer() {
        if (login === undefined) login = await readViewer(rest);
        return login;
      },
      withoutToken: (text) => text.replaceAll(token, '[token]'),
    };
  };
}

/** `OWNER/REPO` as the parameters of a route. */
export function at(repository: string): { owner: string; repo: string } {
  const [owner = '', repo = ''] = repository.split('/');
  return { owner, repo };
}

async function readViewer(rest: Github['rest']): Promise<string | null> {
  try {
    return (await rest.request('GET /user')).data.login;
  } catch (error) {
    if (isFault(error, 'refused', 'missing')) return null;
    throw error;
  }
}

const waitsBriefly = (seconds: number, _request: unknown, _client: unknown, tries: number): boolean =>
  seconds <= LONGEST_WAIT_SECONDS && tries < 2;

const ignore = (): void => {};
