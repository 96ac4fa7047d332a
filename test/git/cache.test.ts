import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cacheOf } from '../../src/workplace/cache.ts';
import { emptyCache } from '../../src/workplace/left-behind.ts';
import { checkoutAt, scratch } from '../support/repo.ts';

test('the cache is empty at once, and what cannot be deleted afterwards is noted', async () => {
  const [fleet, bin, notes] = [scratch(), scratch(), []];
  const paths = { checkouts: (name) => join(fleet, name) };
  const yard = { paths, owner: { note: (text) => notes.push(text) } };
  const { scratch: spares, drafts } = cacheOf(paths);
  checkoutAt(spares).write({ 'ready-1/files/a.txt': '' });
  writeFileSync(join(bin, 'rm'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());

  expect([await emptyCache(yard), readdirSync(spares), notes]).toEqual([true, [], []]);
  await expect.poll(() => notes).toEqual([expect.stringContaining(drafts)]);
  expect(await emptyCache(yard)).toBe(false);
});
