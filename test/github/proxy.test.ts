import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { fetchVia } from '../../src/github/proxy.ts';

test('a redirect to another host goes through the proxy too, without the token', async () => {
  const asked = [];
  const proxy = createServer(({ url, headers }, response) => {
    asked.push([url, headers.authorization]);
    if (url.endsWith('/logs')) response.writeHead(302, { location: 'http://127.0.0.1:2/log' });
    response.end('The log');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const way = {
    headers: {},
    request: async (options) => request(`http://127.0.0.1:${proxy.address().port}`, options),
  };

  const reply = await fetchVia(() => way, 'http://127.0.0.1:1/logs', {
    headers: { authorization: 'token a' },
  });
  expect(await reply.text()).toBe('The log');
  expect(asked).toEqual([
    ['http://127.0.0.1:1/logs', 'token a'],
    ['http://127.0.0.1:2/log', undefined],
  ]);
});
