import { createServer, request as httpRequest, type IncomingMessage, type Server } from 'node:http';
import { connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import type { Refusal } from '../../core/reports.ts';
import { refusalText } from '../../core/sandbox/explain.ts';
import { hostRefusal } from '../../core/sandbox/hosts.ts';
import type { Env } from '../../core/words.ts';
import { upstreamFor } from './upstream.ts';

/** An HTTP proxy to the listed hosts alone, by way of the user's own proxy if they have one. */
export function makeProxy(hosts: string[], env: Env, onRefusal: (refusal: Refusal) => void): Server {
  /** Where the request wants to go, or why it may not. */
  function judge(address: string): { url: URL; port: number } | string {
    if (!URL.canParse(address)) return 'This is the proxy of a sandbox, and that is no address.';
    const url = new URL(address);
    const refusal = hostRefusal(hosts, url);
    if (!refusal) return { url, port: Number(url.port || 80) };
    onRefusal(refusal);
    return refusalText(refusal);
  }

  const server = createServer({ requestTimeout: 0 }, async (request, response) => {
    const to = judge(request.url?.startsWith('http://') ? request.url : '');
    if (typeof to === 'string') return void response.writeHead(403).end(`${to}\n`);
    const upstream = upstreamFor(to.url.hostname, 'http', env);
    const options = { method: request.method, headers: { ...request.headers, ...upstream?.headers } };
    const onward = upstream
      ? await upstream.request({ ...options, path: to.url.href })
      : httpRequest(to.url, options);
    onward.on('error', () => response.destroy());
    onward.on('response', (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {});
    });
    pipeline(request, onward, () => {});
  });

  return server.on('connect', async ({ url: path }: IncomingMessage, client: Duplex, head: Buffer) => {
    client.on('error', () => {});
    const to = judge(`http://${path}`);
    if (typeof to === 'string') return void client.end(`HTTP/1.1 403 Forbidden\r\n\r\n${to}\n`);
    const fail = () => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    const open = (far: Duplex, early: Buffer | string = '') => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.write(early);
      far.write(head);
      splice(client, far);
    };
    const upstream = upstreamFor(to.url.hostname, 'https', env);
    if (!upstream) {
      const far = connect({ host: to.url.hostname, port: to.port, allowHalfOpen: true }).once('error', fail);
      return void far.once('connect', () => open(far.off('error', fail)));
    }
    (await upstream.request({ method: 'CONNECT', path, headers: { host: path, ...upstream.headers } }))
      .on('error', fail)
      .on('connect', ({ statusCode }, far, early) =>
        statusCode === 200 ? open(far, early) : far.destroy() && fail(),
      )
      .end();
  });
}

export function splice(one: Duplex, other: Duplex): void {
  one.on('error', () => other.destroy()).pipe(other);
  other.on('error', () => one.destroy()).pipe(one);
}
