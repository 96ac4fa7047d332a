import { fetchVia, type ProxyFor } from './proxy.ts';

export const PER_PAGE = 100;
const MOST_REMEMBERED = 2000;

type Remembered = { etag: string; body: string; headers: Headers };

/**
 * The fetch under Octokit. It asks conditionally, since a 304 costs no rate limit, and it reads each reply
 * to its end within the time-out: Octokit would take a reply that broke off for an empty one.
 */
export function transport(
  timeoutMs: number,
  proxyFor: ProxyFor,
): (url: string, init: RequestInit) => Promise<Response> {
  const remembered = new Map<string, Remembered>();

  return async (url, init) => {
    const known = init.method === 'GET' ? remembered.get(url) : undefined;
    const headers = new Headers(init.headers);
    if (known) headers.set('if-none-match', known.etag);
    const { response, body } = await fetchWhole(url, { ...init, headers }, timeoutMs, proxyFor);
    if (response.status === 304 && known) return replyFrom(url, known.body, known);
    // A job's log is the one reply that is not JSON, and it comes from another address.
    if (response.ok && !url.endsWith('/logs')) {
      const data = parsed(body);
      const etag = response.headers.get('etag');
      remembered.delete(url);
      if (init.method === 'GET' && etag && !mayGrowUnseen(data, response.headers)) {
        remembered.set(url, { etag, body, headers: response.headers });
      }
      if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value ?? '');
    }
    return replyFrom(url, body, response);
  };
}

async function fetchWhole(url: string, init: RequestInit, timeoutMs: number, proxyFor: ProxyFor) {
  init.signal?.throwIfAborted();
  const late = AbortSignal.timeout(timeoutMs);
  const signal = init.signal && init.method === 'GET' ? AbortSignal.any([late, init.signal]) : late;
  try {
    const response = await fetchVia(proxyFor, url, { ...init, signal });
    return { response, body: await response.text() };
  } catch (error) {
    throw late.aborted ? new Error(`it timed out after ${timeoutMs / 1000} s`) : error;
  }
}

/** The pagination plugin reads a reply's address, which the constructor cannot set. */
const replyFrom = (url: string, body: string, init: ResponseInit): Response =>
  Object.defineProperty(new Response(body || null, init), 'url', { value: url });

function parsed(body: string): object {
  try {
    const data: unknown = JSON.parse(body);
    if (data && typeof data === 'object') return data;
  } catch {
    // Named below.
  }
  throw new Error(body ? 'the reply was not its JSON' : 'the reply was empty');
}

/** A full last page keeps its ETag when a page is added after it. */
const mayGrowUnseen = (data: object, headers: Headers): boolean =>
  Array.isArray(data) && data.length >= PER_PAGE && !headers.get('link')?.includes('rel="next"');
