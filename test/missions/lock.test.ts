import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { withLock } from '../../src/missions/lock.ts';
import { scratch } from '../support/repo.ts';

test('under contention every command gets its turn, alone, and leaves nothing behind', async () => {
  const checkout = scratch();
  mkdirSync(join(checkout, 'missions'));
  let count = 0;
  const increment = async () => {
    const before = count;
    await setImmediate();
    count = before + 1;
  };
  const contender = async () => {
    for (let turn = 0; turn < 50; turn++) await withLock(checkout, increment);
  };
  await Promise.all(Array.from({ length: 6 }, contender));
  expect(count).toBe(300);
  expect(readdirSync(join(checkout, 'missions'))).toEqual([]);
});
