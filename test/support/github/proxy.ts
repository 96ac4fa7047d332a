import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { onTestFinished } from 'vitest';
import { scratch } from '../repo.ts';

const HOST = 'github.invalid';

/** A proxy on loopback that wants a password, and behind it the mock over TLS, under a name that only it knows. */
export async function proxyBefore(hub) {
  const dir = scratch();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(dir, name));
  const subject = ['-subj', `/CN=${HOST}`, '-addext', `subjectAltName=DNS:${HOST}`];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject],
    { stdio: 'ignore' },
  );

  const sockets = [];
  const splice = (socket, port) => {
    const pair = [socket, connect(port, '127.0.0.1')];
    for (const each of pair) sockets.push(each.on('error', () => {}));
    socket.pipe(pair[1]).pipe(socket);
  };
  const front = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
    splice(socket, Number(new URL(hub.api).port)),
  );
  let heard = '';
  const proxy = createServer().on('connect', ({ method, url, headers }, socket) => {
    heard += JSON.stringify([method, url, headers]);
    if (url !== `${HOST}:443` || headers['proxy-authorization'] !== `Basic ${btoa('me:open sesame')}`)
      return socket.on('error', () => {}).end('HTTP/1.1 407 Who is there?\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, front.address().port);
    socket.on('data', (bytes) => {
      heard += bytes.toString('latin1');
    });
  });
  for (const server of [front, proxy]) await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    for (const server of [front, proxy]) server.close();
  });
  const HTTPS_PROXY = `http://me:open%20sesame@127.0.0.1:${proxy.address().port}`;
  return { env: { GH_HOST: HOST, HTTPS_PROXY, NODE_EXTRA_CA_CERTS: cert }, heard: () => heard };
}
