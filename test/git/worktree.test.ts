import { spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkedOutAt } from '../../src/git/branches.ts';
import { findRepository } from '../../src/git/repository.ts';
import { retireWorktree } from '../../src/git/retire.ts';
import { openThrowaway, removeThrowaway } from '../../src/git/throwaway.ts';
import { ensureWorktree, markSetUp } from '../../src/git/worktree.ts';
import { scratch } from '../support/repo.ts';
import { addSubmodules, belongings, migrateToReftable, personAt, project } from './fixtures.ts';

const statusOf = (checkout) => checkout.git('status', '--porcelain', '-uall', '--ignore-submodules=none');

test("twelve worktrees are made at once, and the user's checkout is untouched", async () => {
  const { user, start, unit } = project();
  user.write({ 'a.txt': 'edited\n' });
  const before = belongings(user);
  const units = await Promise.all(Array.from({ length: 12 }, (_, n) => unit(`u${n}`)));
  for (const each of units) {
    expect(each.git('rev-parse', 'HEAD', '--abbrev-ref', 'HEAD')).toBe(`${start}\n${each.branch}`);
    expect([each.read('a.txt'), statusOf(each), each.isNew]).toEqual(['one\n', '', true]);
  }
  expect(belongings(user)).toEqual(before);
});

test('git takes the worktree for one of its own', async () => {
  const { user, unit } = project();
  const one = await unit('v1.2');
  const head = one.commit({ 'b.txt': '' });
  user.git('worktree', 'prune');
  user.git('fsck', '--strict');
  expect(user.git('worktree', 'list', '--porcelain')).toContain(
    `worktree ${one.path}\nHEAD ${head}\nbranch refs/heads/${one.branch}`,
  );
  expect(() => user.git('switch', one.branch)).toThrow(one.path);
  user.git('worktree', 'unlock', one.path);
  user.git('worktree', 'remove', one.path);
  expect(existsSync(one.gitDir)).toBe(false);
});

test('twelve are made at once in a repository with a reftable', async ({ skip }) => {
  const { user, repo, unit } = project();
  migrateToReftable(user, skip);
  const units = await Promise.all(Array.from({ length: 12 }, (_, n) => unit(`u${n}`)));
  for (const each of units) {
    expect([each.read('a.txt'), statusOf(each)]).toEqual(['one\n', '']);
    expect(await checkedOutAt(repo, each.branch)).toBe(each.path);
    expect(await retireWorktree(repo, { ...each, safe: [each.sha] })).toEqual(null);
  }
});

test('a respawn keeps uncommitted work, and is new only until set up', async () => {
  const { repo, unit, request } = project();
  const one = await unit('one');
  expect((await ensureWorktree(repo, request('one'))).isNew).toBe(true);
  markSetUp(one.path);
  one.write({ 'a.txt': 'edited\n', 'new.txt': 'new\n' });
  expect((await ensureWorktree(repo, one.again)).isNew).toBe(false);
  expect([one.read('a.txt'), one.read('new.txt')]).toEqual(['edited\n', 'new\n']);
});

test('a respawn can commit in spite of the locks that a killed worker left', async () => {
  const { user, repo, unit } = project();
  const one = await unit('one');
  personAt(one.gitDir).write({ 'index.lock': '', 'HEAD.lock': '' });
  user.write({ [`.git/refs/heads/${one.branch}.lock`]: '', '.git/index.lock': '' });
  await ensureWorktree(repo, one.again);
  expect(one.commit({ 'b.txt': '' })).not.toBe(one.sha);
  expect(existsSync(join(repo.commonDir, 'index.lock'))).toBe(true);
});

test('a deleted folder comes back with its commits and its staged work', async () => {
  const { repo, unit } = project();
  const one = await unit('one');
  markSetUp(one.path);
  const head = one.commit({ 'b.txt': 'committed\n' });
  one.write({ 'c.txt': 'staged\n' });
  one.git('add', 'c.txt');
  rmSync(dirname(one.path), { recursive: true });

  expect((await ensureWorktree(repo, one.again)).isNew).toBe(true);
  expect([one.git('rev-parse', 'HEAD'), statusOf(one)]).toEqual([head, 'A  c.txt']);
});

test("a deleted branch comes back at its last known head, and the user's lost worktree is not pruned", async () => {
  const { user, repo, unit } = project();
  const one = await unit('one');
  const head = one.commit({ 'b.txt': 'committed\n' });
  user.git('worktree', 'remove', '--force', '--force', one.path);
  user.git('branch', '-D', one.branch);
  const unplugged = join(scratch(), 'unplugged');
  user.git('worktree', 'add', '--detach', unplugged);
  rmSync(unplugged, { recursive: true });

  await ensureWorktree(repo, { ...one.again, sha: head });
  expect(one.read('b.txt')).toBe('committed\n');
  user.git('update-ref', '-d', `refs/heads/${one.branch}`);
  await ensureWorktree(repo, { ...one.again, sha: head });
  expect([one.git('rev-parse', 'HEAD'), statusOf(one)]).toEqual([head, '']);
  expect(user.git('worktree', 'list', '--porcelain')).toContain(unplugged);
});

test.for(['with its worktrees', 'alone'])('a repository that moved %s is mended', async (how) => {
  const { user, unit } = project();
  addSubmodules(user);
  const one = await unit('one');
  one.write({ 'new.txt': 'uncommitted\n' });
  const root = join(scratch(), basename(user.dir));
  renameSync(user.dir, root);
  if (how !== 'alone') renameSync(`${user.dir}.panefleet`, `${root}.panefleet`);

  const path = join(`${root}.panefleet`, 'run', 'one');
  await ensureWorktree(await findRepository(root), { ...one.again, path });
  expect(statusOf(personAt(path))).toBe('?? new.txt');
  expect(personAt(root).git('worktree', 'list', '--porcelain')).toContain(path);
});

test("a first start refuses someone else's branch or folder", async () => {
  const { user, pathOf, unit, start } = project();
  const ahead = user.commit({ 'b.txt': '' });
  user.git('branch', 'panefleet/run/ahead', ahead);
  await expect(unit('ahead')).rejects.toThrow('already exists, at');
  user.git('branch', 'panefleet/run/behind', start);
  await expect(unit('behind', { sha: ahead })).rejects.toThrow('already exists, at');

  personAt(pathOf('folder')).write({ 'mine.txt': 'mine\n' });
  await expect(unit('folder')).rejects.toThrow('is not a worktree of this repository');
  expect(readdirSync(pathOf('folder'))).toEqual(['mine.txt']);

  user.git('worktree', 'add', '--detach', pathOf('tree'));
  await expect(unit('tree')).rejects.toThrow('was made for something else');

  const dropped = await unit('dropped');
  markSetUp(dropped.path);
  dropped.write({ 'draft.txt': '' });
  await expect(unit('dropped')).rejects.toThrow('holds uncommitted work');

  dropped.git('add', 'draft.txt');
  rmSync(dropped.path, { recursive: true });
  user.git('update-ref', '-d', `refs/heads/${dropped.branch}`);
  await expect(unit('dropped')).rejects.toThrow('is left from an earlier worktree');
});

test('a place where no folder can be made is a clear error, and the start can be repeated', async () => {
  const { user, unit } = project();
  writeFileSync(`${user.dir}.panefleet`, '');
  await expect(unit('one')).rejects.toThrow('No worktree can be made at');
  rmSync(`${user.dir}.panefleet`);
  expect((await unit('one')).read('a.txt')).toBe('one\n');
});

test('a branch that the user has checked out is not taken from them', async () => {
  const { user, repo, request } = project();
  user.git('switch', '-c', 'panefleet/run/one');
  await expect(ensureWorktree(repo, request('one', { first: false }))).rejects.toThrow(
    `checked out at ${user.dir}`,
  );
});

const CRASHES = {
  'after the branch was made': ({ user, branch }) => user.git('branch', branch),
  'before any file was written': ({ add }) => add(),
  'inside worktree add': ({ add, gitDir }) => {
    add();
    rmSync(join(gitDir, 'HEAD'));
    writeFileSync(join(gitDir, 'commondir'), '');
    writeFileSync(join(gitDir, 'locked'), 'initializing');
  },
  'among the files': ({ add, gitDir, path }) => {
    add();
    personAt(gitDir).write({
      'panefleet-branch': 'panefleet/run/one',
      'panefleet-filling': '',
      'index.lock': '',
    });
    writeFileSync(join(path, 'a.txt'), 'o');
  },
};

test.for(Object.keys(CRASHES))('a first start that was killed %s is finished', async (when) => {
  const { user, repo, request, unit } = project({ 'a.txt': 'one\n', 'b.txt': 'two\n' });
  const { path, branch } = request('one');
  const add = () => user.git('worktree', 'add', '--no-checkout', '-b', branch, path);
  CRASHES[when]({ user, branch, path, add, gitDir: join(repo.commonDir, 'worktrees', 'one') });
  const one = await unit('one');
  expect([statusOf(one), one.read('a.txt'), one.isNew]).toEqual(['', 'one\n', true]);
  expect(readdirSync(join(repo.commonDir, 'worktrees'))).toHaveLength(1);
});

test("a killed supervisor's git is left to finish before the files are written again", async () => {
  const { repo, unit } = project();
  const one = await unit('one');
  const script = 'sleep 1; test -e index.lock && touch undisturbed; rm -f index.lock';
  const orphan = spawn('sh', ['-c', script], { cwd: one.gitDir });
  onTestFinished(() => void orphan.kill());
  personAt(one.gitDir).write({ 'panefleet-filling': `${orphan.pid}`, 'index.lock': '' });
  await ensureWorktree(repo, one.again);
  expect(existsSync(join(one.gitDir, 'undisturbed'))).toBe(true);
});

test('copy brings files, folders and links, and never overwrites an edit', async () => {
  const { user, repo, unit } = project();
  user.write({ '.env': 'A=1\n', 'data/deep/x.json': '{}', 'data/run.sh': '' });
  symlinkSync('deep/x.json', join(user.dir, 'data/link'));
  const one = await unit('one', { copy: ['.env', './data/'] });
  expect([one.read('.env'), one.read('data/link')]).toEqual(['A=1\n', '{}']);
  expect(statSync(join(one.path, 'data/link')).ino).toBe(statSync(join(one.path, 'data/deep/x.json')).ino);

  one.write({ '.env': 'A=2\n' });
  await ensureWorktree(repo, one.again);
  expect(one.read('.env')).toBe('A=2\n');
});

test.for(['missing', '../outside', '/etc', '.', '.git/config'])(
  'copy of %s is bad input and makes nothing',
  async (entry) => {
    const { pathOf, unit } = project();
    await expect(unit('one', { copy: [entry] })).rejects.toMatchObject({
      status: 2,
      message: expect.stringContaining(`"copy" names ${entry},`),
    });
    expect(existsSync(pathOf('one'))).toBe(false);
  },
);

test('copy does not write through a committed link', async () => {
  const { user, repo, pathOf, unit } = project();
  const outside = scratch();
  const one = await unit('one');
  symlinkSync(outside, join(one.path, 'conf'));
  one.git('add', 'conf');
  const sha = one.commit({ 'b.txt': '' });
  user.write({ 'conf/secret': '' });
  await expect(openThrowaway(repo, { path: pathOf('check'), sha, copy: ['conf/secret'] })).rejects.toThrow(
    'a link',
  );
  expect(readdirSync(outside)).toEqual([]);
});

test('a throwaway is fresh every time, and leaves nothing behind', async () => {
  const { user, repo, pathOf, start } = project();
  const path = pathOf('check');
  const next = user.commit({ 'a.txt': 'two\n' });
  const { gitDir } = await openThrowaway(repo, { path, sha: start });
  personAt(path).write({ 'junk.txt': '' });
  writeFileSync(join(gitDir, 'index.lock'), '');
  await openThrowaway(repo, { path, sha: next });
  expect([statusOf(personAt(path)), personAt(path).read('a.txt')]).toEqual(['', 'two\n']);

  rmSync(path, { recursive: true });
  await openThrowaway(repo, { path, sha: start });
  await removeThrowaway(repo, path);
  await removeThrowaway(repo, path);
  expect([readdirSync(dirname(path)), readdirSync(join(repo.commonDir, 'worktrees'))]).toEqual([[], []]);
});

test('only a throwaway is thrown away', async () => {
  const { user, repo, pathOf, unit, start } = project();
  const one = await unit('one');
  mkdirSync(join(pathOf('folder'), 'mine'), { recursive: true });
  for (const path of [user.dir, one.path, pathOf('folder')]) {
    await expect(removeThrowaway(repo, path)).rejects.toThrow('is not a throwaway');
    await expect(openThrowaway(repo, { path, sha: start })).rejects.toThrow('is not a throwaway');
    expect(readdirSync(path)).not.toEqual([]);
  }
});
