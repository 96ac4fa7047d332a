import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { salvage } from '../../src/hosts/side/repository.ts';
import { fleetPaths } from '../../src/storage/paths.ts';
import { worktreeOf } from '../../src/storage/places.ts';
import { makeRepo } from '../support/repo.ts';

test('a worktree that git cannot read is not taken for one that holds nothing', async () => {
  const repo = makeRepo();
  const paths = fleetPaths({ root: repo.dir, commonDir: join(repo.dir, '.git') });
  const worktree = { home: 'run', unit: 'cart', branch: 'work/cart' };
  const path = worktreeOf(paths, worktree);
  expect(await salvage(paths, worktree)).toBeNull();

  repo.git('worktree', 'add', '-qb', worktree.branch, path);
  writeFileSync(join(path, 'draft.txt'), 'Not committed\n');
  expect(repo.git('show', `${await salvage(paths, worktree)}:draft.txt`)).toBe('Not committed');

  // As a power cut may leave it.
  writeFileSync(join(repo.dir, '.git/worktrees/cart/HEAD'), '');
  await expect(salvage(paths, worktree)).rejects.toThrow();
});
