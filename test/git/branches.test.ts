import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import {
  branchHeads,
  checkedOutAt,
  defaultBranch,
  ensureBranch,
  isAncestor,
  isBranchName,
  resolveCommit,
} from '../../src/git/branches.ts';
import { watchRefs } from '../../src/git/watch.ts';
import { checkoutAt, scratch } from '../support/repo.ts';
import { BASE, migrateToReftable, project } from './fixtures.ts';

test('a revision resolves to its commit, and text is never an option', async () => {
  const { user, start } = project();
  user.git('tag', '-a', '-m', 'Tag', 'v1');
  expect(await resolveCommit(user.dir, 'v1')).toBe(start);
  for (const bad of ['nope', '--all', '^main', '']) {
    await expect(resolveCommit(user.dir, bad)).rejects.toThrow('names no commit');
  }
  const empty = checkoutAt(scratch());
  empty.git('init');
  await expect(resolveCommit(empty.dir, 'HEAD')).rejects.toThrow('no commits yet');
});

test("the default branch is the remote's, else a usual name, else the current one", async () => {
  const { user, start } = project();
  user.git('switch', '-c', 'feature');
  expect(await defaultBranch(user.dir)).toBe('main');
  user.git('branch', '-D', 'main');
  expect(await defaultBranch(user.dir)).toBe('feature');
  user.git('update-ref', 'refs/remotes/origin/release/2', start);
  user.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/release/2');
  expect(await defaultBranch(user.dir)).toBe('release/2');
});

test('a branch is created once and never moved', async () => {
  const { user, start } = project();
  const next = user.commit({ 'b.txt': '' });
  expect(await ensureBranch(user.dir, 'new', start)).toBe(start);
  expect(await ensureBranch(user.dir, 'new', next)).toBe(start);
  await expect(ensureBranch(user.dir, 'new/integration', next)).rejects.toThrow('beside new.');
  expect([await isAncestor(user.dir, start, next), await isAncestor(user.dir, next, start)]).toEqual([
    true,
    false,
  ]);
});

test('heads are listed by name and by prefix, whatever tags exist', async () => {
  const { user, start } = project();
  for (const name of ['p/run/a', 'p/run/b', 'p/runner/c']) user.git('branch', name);
  user.git('tag', 'p/run/a');
  expect(Object.fromEntries(await branchHeads(user.dir, ['p/run/', BASE]))).toEqual({
    'p/run/a': start,
    'p/run/b': start,
    [BASE]: start,
  });
  expect((await branchHeads(user.dir, ['none'])).size).toBe(0);
});

test('branch names', async () => {
  expect(await isBranchName('.', 'a/é#1')).toBe(true);
  for (const bad of ['', '-x', 'HEAD', 'a..b', 'a b', 'a.lock', '@{-1}']) {
    expect(await isBranchName('.', bad), bad).toBe(false);
  }
});

test('a branch is checked out where it is HEAD or is being rebased', async () => {
  const { user, repo, unit } = project();
  const one = await unit('one');
  expect(await checkedOutAt(repo, 'main')).toBe(user.dir);
  expect(await checkedOutAt(repo, one.branch)).toBe(one.path);
  expect(await checkedOutAt(repo, BASE)).toBeNull();

  one.commit({ 'a.txt': 'theirs\n' });
  user.commit({ 'a.txt': 'mine\n' });
  expect(() => user.git('rebase', one.branch)).toThrow();
  expect(await checkedOutAt(repo, 'main')).toBe(user.dir);
  rmSync(one.path, { recursive: true });
  expect(await checkedOutAt(repo, one.branch)).toBeNull();
});

test.for(['files', 'reftable'])(
  'the watcher sees each move of a branch stored as %s',
  async (format, { skip }) => {
    const { user, repo, start } = project();
    const next = user.commit({ 'b.txt': '' });
    if (format === 'reftable') migrateToReftable(user, skip);
    let seen = {};
    const look = () => user.git('for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads');
    onTestFinished(watchRefs(repo, () => (seen = look())));

    const steps = [
      ['branch', 'panefleet/run/one', start],
      ['branch', '--force', BASE, next],
      ...(format === 'files' ? [['pack-refs', '--all']] : []),
      ['branch', '--force', 'panefleet/run/one', next],
      ['branch', 'panefleet/run/deep/two', start],
      ['branch', '--force', 'panefleet/run/deep/two', next],
      ['branch', '-D', BASE],
    ];
    for (const step of steps) {
      seen = {};
      user.git(...step);
      await expect.poll(() => seen).toBe(look());
    }
  },
);
