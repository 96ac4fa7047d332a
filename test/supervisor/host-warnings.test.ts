import { expect, test } from 'vitest';
import { handlersFor } from '../../src/hosts/side/handlers.ts';

test('a host says once which of the copy files it lacks', async () => {
  const host = {
    paths: { root: '/there' },
    attempts: {},
    workplace: { dev: {}, checkout: async () => ({ path: '', isNew: true, warnings: [] }) },
    take: () => ({ config: { copy: [] } }),
  };
  const { checkout } = handlersFor(host, async () => {});
  const warned = async (...copy) =>
    (await checkout({ spec: {}, setting: { config: { copy } } }, {})).warnings;
  expect(await warned('.env')).toEqual([expect.stringContaining('did not get .env of')]);
  expect(await warned('.env')).toEqual([]);
  expect(await warned('.env', 'key')).toEqual([expect.stringContaining('did not get key of')]);
});
