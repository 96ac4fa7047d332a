import { once } from 'node:events';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { makeProxy } from '../../src/sandbox/network/proxy.ts';
import { startServer } from './world.ts';

async function proxyTo(hosts: string[], env = {}) {
  const refusals: string[] = [];
  const proxy = makeProxy(hosts, env, (why) => refusals.push(why)).listen(0, '127.0.0.1');
  onTestFinished(() => void proxy.close());
  await once(proxy, 'listening');
  const through = ['-sSm9', '--noproxy', '', '--proxy', `127.0.0.1:${proxy.address().port}`];
  const curl = async (...args) =>
    (await execa('curl', [...through, ...args], { reject: false, all: true })).all;
  return { refusals, curl };
}

test.each([[[]], [['--proxytunnel']]])('with %j it leads to a listed host and port alone', async (way) => {
  const listed = await startServer((request, response) => request.pipe(response));
  const other = await startServer();
  const { curl, refusals } = await proxyTo([listed.address]);
  expect(await curl(...way, '--data', 'there and back', listed.url)).toBe('there and back');
  await curl(...way, other.url);
  expect(other.asked).toEqual([]);
  expect(refusals).toEqual([{ what: 'host', name: other.address }]);

  listed.server.close().closeAllConnections();
  expect(await curl(...way, listed.url)).toMatch(/502|Empty reply|reset/);
});

test("it goes by way of the user's own proxy, with their login", async () => {
  const theirs = await startServer(({ url, headers }, response) =>
    response.end(`${url} ${headers['proxy-authorization']}`),
  );
  theirs.server.on('connect', ({ url, headers }, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.once('data', () => socket.end(`HTTP/1.0 200 OK\r\n\r\n${url} ${headers['proxy-authorization']}`));
  });
  const address = `http://me:p%40ss@${theirs.address}`;
  const { curl } = await proxyTo(['*.mirror.invalid'], { http_proxy: address, HTTPS_PROXY: address });
  const login = `Basic ${btoa('me:p@ss')}`;
  expect(await curl('http://a.mirror.invalid/left')).toBe(`http://a.mirror.invalid/left ${login}`);
  expect(await curl('--proxytunnel', 'http://a.mirror.invalid/')).toBe(`a.mirror.invalid:80 ${login}`);
  expect(await curl('http://amirror.invalid/')).toContain('The sandbox refused a connection');
});
