import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { checkoutAt, scratch } from '../../support/repo.ts';

test("BASE is cut from the HEAD of the checkout that one stands in, unless that is a unit's", async () => {
  const fleet = makeFleet();
  const { git } = fleet.repo;
  const feature = checkoutAt(join(scratch(), 'feature'));
  git('worktree', 'add', '-b', 'feature', feature.dir);
  const head = feature.commit({ 'feature.txt': 'Mine\n' });
  await fleet.ok('init', '--run', 'one', { cwd: feature.dir });
  expect(git('rev-parse', 'one/integration')).toBe(head);

  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.ok('init', '--run', 'two', { cwd: (await fleet.reaches('a', 'built')).worktree });
  expect(git('rev-parse', 'two/integration')).toBe(git('rev-parse', 'main'));
});

test('--base hides no remote branch, and takes up one of the same name', async () => {
  const fleet = makeFleet();
  const { git, commit } = fleet.repo;
  const develop = git('rev-parse', 'HEAD');
  git('update-ref', 'refs/remotes/origin/develop', develop);
  commit({ 'later.txt': 'Later\n' });

  expect(await fleet.run('init', '--base', 'origin/develop')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--from origin/develop'),
  });
  expect(git('branch', '--list', 'origin/*')).toBe('');
  await fleet.ok('init', '--base', 'develop');
  expect(git('rev-parse', 'develop')).toBe(develop);
});

test.each([
  ['main', 'parked'],
  ['test/integration', 'queued'],
])('in a new run from %s, a unit that comes after unpromoted work is %s', async (from, state) => {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('a', 'build');
  await fleet.add('b', 'build', '--after', 'a');
  await fleet.ok('dispatch', 'a');
  await fleet.ok('approve', 'a', '--sha', (await fleet.reaches('a', 'built')).headSha);
  await fleet.ok('merge', 'a');

  const said = await fleet.ok('init', '--run', 'next', '--from', from);
  expect(said.includes('BASE lacks 1 unit that run test merged')).toBe(state === 'parked');
  expect((await fleet.unit('b')).state).toBe(state);
});

test('the reviewer of a carried unit is shown all that its merge would bring', async () => {
  const fleet = makeFleet({ config: { reviewers: ['scripted'] } });
  fleet.repo.git('switch', '-c', 'feature');
  fleet.repo.commit({ 'draft.txt': 'Not for main\n' });
  await fleet.init();
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');

  await fleet.ok('init', '--run', 'next', '--from', 'main');
  await fleet.reaches('a', 'built');
  await fleet.ok('review', 'a');
  await expect.poll(() => fleet.staged('a.reviewer.1.prompt')).toContain('+Not for main');
});

test('a ledger that cannot be written, or no git identity, is named before anyone is paid', async () => {
  const fleet = makeFleet();
  expect(await fleet.run('init', '--ledger', 'README.md/ledger.md')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cannot be written'),
  });

  await fleet.add('a', 'build');
  fleet.repo.git('config', '--remove-section', 'user');
  expect(await fleet.run('dispatch', 'a')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('user.email'),
  });
  expect(fleet.staged('starts')).toBe('');
});

test("a new BASE is cut at an adopted ledger's FORK_POINT", async () => {
  const fleet = makeFleet();
  const { git, commit, write } = fleet.repo;
  const fork = git('rev-parse', 'HEAD');
  commit({ 'later.txt': 'Later\n' });
  write({ 'mine.md': `RUN: mine · FORK_POINT: ${fork.slice(0, 7)} · WIP: 2\n` });
  await fleet.ok('init', '--ledger', 'mine.md');
  expect(git('rev-parse', 'mine/integration')).toBe(fork);
});

test('a carried head that a person merged by hand is not sent back to a builder', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  fleet.repo.git('merge', (await fleet.reaches('a', 'built')).branch);

  await fleet.ok('init', '--run', 'next');
  expect((await fleet.reaches('a', 'parked')).park.why).toContain('BASE contains it already');
});

test('merged work that is parked as code-closed carries over with its plan', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.ok('approve', 'a', '--sha', (await fleet.reaches('a', 'built')).headSha);
  await fleet.ok('merge', 'a');
  await fleet.ok('park', 'a', '--class', 'code-closed', '--why', 'watch the next deploy');
  await fleet.ok('promote');

  await fleet.ok('init', '--run', 'next');
  expect((await fleet.unit('a')).park).toEqual({ class: 'code-closed', why: 'watch the next deploy' });
  await fleet.ok('unpark', 'a');
  expect((await fleet.unit('a')).state).toBe('merged');
});
