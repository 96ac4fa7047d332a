import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { readQueue } from '../../src/github/merge.ts';
import { readRepository } from '../../src/github/repository.ts';
import { findAccess } from '../../src/github/token.ts';
import { connected, NAME } from '../support/github/connected.ts';
import { scratch } from '../support/repo.ts';

test("the token is the one that gh would use for that host, and never another GitHub's", async () => {
  const PATH = scratch();
  const cloud = { PATH, GITHUB_TOKEN: 'a', GH_TOKEN: 'b\r\n' };
  const all = { ...cloud, GITHUB_ENTERPRISE_TOKEN: 'c', GH_ENTERPRISE_TOKEN: 'd' };
  expect(await findAccess(all)).toEqual({ api: 'https://api.github.com', token: 'b' });
  expect((await findAccess({ ...all, GH_TOKEN: ' ' })).token).toBe('a');
  expect(await findAccess({ ...all, GH_HOST: 'acme.ghe.com' })).toEqual({
    api: 'https://api.acme.ghe.com',
    token: 'b',
  });
  expect(await findAccess({ ...all, GH_HOST: 'git.invalid' })).toEqual({
    api: 'https://git.invalid/api/v3',
    token: 'd',
  });

  const server = { ...cloud, GITHUB_API_URL: 'http://127.0.0.1:9/api/v3/' };
  await expect(findAccess(server)).rejects.toThrow(
    'There is no token for 127.0.0.1:9. Set GH_ENTERPRISE_TOKEN',
  );
  expect((await findAccess({ ...server, GITHUB_ENTERPRISE_TOKEN: 'c' })).token).toBe('c');
  writeFileSync(join(PATH, 'gh'), '#!/bin/sh\necho "$*$GITHUB_TOKEN"\n', { mode: 0o755 });
  expect(await findAccess(server)).toEqual({
    api: 'http://127.0.0.1:9/api/v3',
    token: 'auth token --hostname 127.0.0.1:9',
  });
  await expect(findAccess({ PATH, GITHUB_API_URL: 'nowhere' })).rejects.toThrow('no web address');
  await expect(findAccess({ PATH, GH_HOST: 'no where' })).rejects.toThrow('no host name');
});

test.each([
  { status: 500 },
  { status: 503 },
  { cut: true },
  { empty: true },
  { status: 403, message: 'You have exceeded a secondary rate limit', headers: { 'retry-after': '1' } },
])('a read is tried again after %j', async (fault) => {
  const { hub, github } = await connected();
  hub.fault(/GET/, fault);
  expect((await readRepository(github, NAME)).name).toBe(NAME);
  expect(hub.requests).toHaveLength(2);
});

test('a reply that never comes times out', async () => {
  const { hub, github } = await connected({ timeoutMs: 100 });
  hub.fault(/GET/, { hang: true, times: Infinity });
  await expect(readRepository(github, NAME)).rejects.toMatchObject({
    kind: 'unavailable',
    message: 'GitHub did not answer GET /repos/acme/widgets: it timed out after 0.1 s.',
  });
});

test('a spent rate limit is named with its end, and nothing more is asked until then', async () => {
  const { hub, github } = await connected();
  const reset = Math.floor(Date.now() / 1000) + 3000;
  hub.fault(/GET/, { status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset } });
  const named = { kind: 'rate-limit', retryAt: (reset + 1) * 1000 };
  await expect(readRepository(github, NAME)).rejects.toMatchObject(named);
  await expect(readRepository(github, NAME)).rejects.toMatchObject(named);
  expect(hub.requests).toHaveLength(1);
});

test('an expired token is named, and not tried again', async () => {
  const { hub, github } = await connected();
  hub.token = 'another';
  await expect(readRepository(github, NAME)).rejects.toThrow(/rejected the token \(401 Bad credentials\)/);
  expect(hub.requests).toHaveLength(1);
});

test('no error holds the token, even where the server repeats it', async () => {
  const { hub, github } = await connected();
  hub.fault(/GET/, { status: 400, message: `Bad header: token ${hub.token}` });
  const error = await readRepository(github, NAME).catch((thrown) => thrown);
  expect(error.message).toContain('Bad header: token [token]');
  expect(inspect(error, { depth: null })).not.toContain(hub.token);
});

test('Enterprise has REST under /api/v3 and GraphQL under /api', async () => {
  const { repo, github } = await connected({ enterprise: true, queue: true });
  expect((await readRepository(github, NAME)).name).toBe(NAME);
  expect((await readQueue(github, NAME, repo.rival('').number)).enabled).toBe(true);
});

test('the mock notices requests that GitHub does not describe', async () => {
  const { hub, github } = await connected();
  await github.rest.request('GET /repos/acme/widgets/issues', { state: 'opened' });
  await github.graphql('{ viewer { nickname } }', {}).catch(() => {});
  expect(hub.violations.splice(0)).toEqual([
    expect.stringContaining('allowedValues'),
    expect.stringContaining('nickname'),
  ]);
});
