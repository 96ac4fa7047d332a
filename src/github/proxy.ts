import { once } from 'node:events';
import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders, RequestOptions } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';

type Proxy = {
  headers: OutgoingHttpHeaders;
  request: (options: RequestOptions) => Promise<ClientRequest>;
};

/** The proxy through which a host is reached, if there is one. */
export type ProxyFor = (host: string, scheme: 'http' | 'https') => Proxy | null;

const MOST_REDIRECTS = 5;

/** Node's own fetch knows no proxy. This one follows redirects itself, since each host may have another way. */
export async function fetchVia(proxyFor: ProxyFor, address: string, init: RequestInit): Promise<Response> {
  const headers = new Headers(init.headers);
  let url = new URL(address);
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    const proxy = proxyFor(url.hostname, url.protocol === 'https:' ? 'https' : 'http');
    const asked = { ...init, headers, redirect: 'manual' } as const;
    const response = await (proxy ? fetchThrough(proxy, url, asked) : fetch(url, asked));
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!location) return response;
    await response.body?.cancel();
    const next = new URL(location, url);
    if (next.origin !== url.origin) headers.delete('authorization');
    url = next;
  }
  throw new Error('it redirected too often');
}

async function fetchThrough(proxy: Proxy, url: URL, init: RequestInit): Promise<Response> {
  const signal = init.signal ?? undefined;
  const headers = { ...Object.fromEntries(new Headers(init.headers)), host: url.host };
  const options = { method: init.method, headers, signal };
  const request =
    url.protocol === 'https:'
      ? await tunnel(proxy, url, options)
      : await proxy.request({ ...options, path: url.href, headers: { ...headers, ...proxy.headers } });
  // A later error also ends the reading of the reply, which reports it.
  request.on('error', () => {}).end(init.body ?? undefined);
  const [reply] = (await once(request, 'response')) as [IncomingMessage];
  const body = await buffer(reply);
  return new Response(body.length > 0 ? body : null, {
    status: reply.statusCode,
    headers: Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
}

/** The proxy learns the host, and sees neither the token nor what is said. */
async function tunnel(proxy: Proxy, url: URL, options: RequestOptions): Promise<ClientRequest> {
  const [https, tls] = await Promise.all([import('node:https'), import('node:tls')]);
  const { hostname: host } = url;
  const path = `${host}:${url.port || 443}`;
  const headers = { ...proxy.headers, host: path };
  const asking = await proxy.request({ method: 'CONNECT', path, headers, signal: options.signal });
  const [{ statusCode }, socket] = (await once(asking.end(), 'connect').catch((error: Error) => {
    throw new Error(`the proxy in HTTPS_PROXY failed: ${error.message}`);
  })) as [IncomingMessage, Socket];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy in HTTPS_PROXY answered ${statusCode} for ${path}`);
  }
  const createConnection = () => tls.connect({ socket, host, ...(!isIP(host) && { servername: host }) });
  return https.request(url, { ...options, createConnection });
}
