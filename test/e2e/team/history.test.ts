import { existsSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import {
  BASE,
  committing,
  filesIn,
  imposeRules,
  land,
  lawfulSubjects,
  resolving,
  teammate,
} from './rules.ts';

const DONE = '"$PANEFLEET" done';
const twoCommits = (id) =>
  committing(`${id}.txt`, `feat: add ${id}`) + committing(`${id}2.txt`, `fix: mend ${id}`);

async function ruledFleet(config = {}) {
  const fleet = makeFleet({ config });
  const key = imposeRules(fleet.repo);
  const start = fleet.repo.git('rev-parse', 'main');
  const merges = () => fleet.repo.git('rev-list', '--merges', `${start}..main`);
  return { fleet, key, merges, range: `${start}..main` };
}

test('merges of units, of a sync and of a promotion are signed, and worded as the hook demands', async () => {
  const { fleet, range } = await ruledFleet();
  await fleet.init();
  await land(fleet, 'a', `${twoCommits('a')}${DONE} --title 'feat: offer a' --summary 'Why it is so'`);
  fleet.repo.commit({ 'one.txt': 'x' }, 'feat: one');
  await fleet.ok('sync');
  fleet.repo.commit({ 'two.txt': 'x' }, 'feat: two');
  await fleet.ok('promote');
  expect(lawfulSubjects(fleet, range)).toEqual(
    expect.arrayContaining([
      'feat: offer a',
      `chore: merge main into ${BASE}`,
      `chore: merge ${BASE} into main`,
    ]),
  );
  expect(fleet.repo.git('log', '-1', '--format=%b', (await fleet.unit('a')).mergeCommit)).toBe(
    'Why it is so',
  );
});

test.each([
  ['squash', ['feat: offer a', 'feat: add b']],
  ['rebase', ['feat: add a', 'fix: mend a', 'feat: add b', 'fix: mend b']],
])('under %s, main gets a line of signed commits, once, though it has moved', async (history, subjects) => {
  const { fleet, merges, range } = await ruledFleet({ history, checks: ['test -e README.md'] });
  await fleet.init();
  await fleet.add('a', `${twoCommits('a')}${DONE} --title 'feat: offer a'`);
  // The hook refuses this title, so the commits' own words serve.
  await fleet.add('b', `${twoCommits('b')}${DONE} --title 'Offer b'`);
  await fleet.ok('dispatch', 'a', 'b');
  const { worktree } = await fleet.reaches('b', 'built');
  for (const id of ['a', 'b']) await land(fleet, id);
  await expect.poll(() => existsSync(worktree)).toBe(false);

  fleet.repo.commit({ 'mine.txt': 'x' }, 'feat: mine');
  await fleet.ok('promote');
  expect(fleet.repo.git('diff', '--name-only', 'main', BASE)).toBe('mine.txt');
  // It changes the line that was promoted, which a second copy of the first would conflict with.
  await land(fleet, 'c', committing('a.txt', 'fix: change a', 'other') + DONE);
  expect(await fleet.ok('promote')).toMatch(/\.\n {2}\w{7} fix: change a \(Test\)$/);
  expect(lawfulSubjects(fleet, range)).toEqual(['feat: mine', ...subjects, 'fix: change a']);
  expect(merges()).toBe('');
  expect(await fleet.ok('promote')).toContain('has all of');

  expect(await fleet.ok('init', '--run', 'next')).not.toContain('lacks');
  expect((await fleet.status()).attention).toEqual([]);
});

test('merge.ff=only asks for a line, which a resolved conflict keeps; a squash credits every author', async () => {
  const { fleet, merges, range } = await ruledFleet();
  const { git, commit } = fleet.repo;
  git('config', 'merge.ff', 'only');
  const push = teammate(fleet);
  await fleet.init();
  await land(fleet, 'a', committing('a.txt', 'feat: add a') + DONE);
  push({ 'a.txt': 'theirs\n' }, 'feat: their a');
  git('pull');
  fleet.script({ 'merge-main.builder': resolving('both') });
  expect((await fleet.run('promote')).status).toBe(3);
  await land(fleet, 'merge-main');
  await fleet.ok('promote');
  expect(git('show', 'main:a.txt')).toBe('both');
  expect(lawfulSubjects(fleet, range)).toEqual(['feat: add a']);
  expect(merges()).toBe('');

  git('switch', '-c', 'begun', BASE);
  commit({ 'b.txt': 'x' }, 'feat: begin b');
  git('commit', '--amend', '--no-edit', '--author', 'Other <other@example.com>');
  git('switch', 'main');
  await fleet.add('b', committing('b2.txt', 'feat: finish b') + DONE, '--from', 'begun');
  await fleet.ok('dispatch', 'b');
  await land(fleet, 'b');
  expect(git('log', '-1', '--format=%an%n%b', BASE)).toMatch(
    /^Other\n.*Co-authored-by: Test <test@example.com>$/s,
  );
});

test('with a key that cannot sign, nothing unsigned is merged, and the unit says why', async () => {
  const { fleet, key } = await ruledFleet();
  await fleet.init();
  await fleet.add('a', committing('a.txt', 'feat: add a') + DONE);
  await fleet.ok('dispatch', 'a');
  const { headSha } = await fleet.reaches('a', 'built');
  renameSync(key, `${key}.away`);
  expect((await fleet.run('land', 'a', '--sha', headSha)).stderr).toContain('signing failed');
  expect(filesIn(fleet, BASE)).not.toContain('a.txt');

  renameSync(`${key}.away`, key);
  await fleet.ok('unpark', 'a');
  await fleet.ok('merge', 'a');
});

test('branches are named by the pattern, never over one of the user’s, and keep their names in the next run', async () => {
  const fleet = makeFleet({ config: { branch: 'feat/{unit}-{run}' } });
  await fleet.init();
  fleet.repo.git('branch', 'feat/mine-test');
  expect(await fleet.run('add', 'mine', '--prompt', 'Do it')).toMatchObject({ status: 2 });
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');
  expect(filesIn(fleet, 'feat/a-test')).toContain('a.txt');

  await fleet.init({ id: 'next' });
  await land(fleet, 'a');
  expect((await fleet.unit('a')).branch).toBe('feat/a-test');
  expect((await fleet.status()).attention).toEqual([]);
});

test('a promotion in a line brings nothing back: not another branch, nor a commit that was dropped', async () => {
  const fleet = makeFleet({ config: { history: 'squash' } });
  const { git, commit } = fleet.repo;
  git('switch', '-c', 'try');
  commit({ 'half.txt': 'x' }, 'wip: half done');
  git('switch', 'main');
  await fleet.init();
  await land(fleet, 'a', committing('a.txt', 'feat: add a') + DONE);
  commit({ 'debug.txt': 'x' }, 'wip: debugging');
  await fleet.ok('promote', '--into', 'try');
  await fleet.ok('promote');
  git('rebase', '--onto', 'HEAD~2', 'HEAD~1');

  await land(fleet, 'b', committing('a.txt', 'fix: change a', 'other') + DONE);
  await fleet.ok('promote');
  await fleet.ok('sync');
  expect(git('log', '--format=%s', 'main')).toBe('fix: change a\nfeat: add a\nBegin');
  for (const ref of ['main', BASE]) expect(filesIn(fleet, ref)).toEqual(['README.md', 'a.txt']);
});

test("a teammate's commits reach a linear branch as they are, so that it can be pushed", async () => {
  const fleet = makeFleet({ config: { history: 'squash' } });
  const { git } = fleet.repo;
  const push = teammate(fleet);
  await fleet.init();
  await land(fleet, 'a', committing('a.txt', 'feat: add a') + DONE);
  const theirs = push({ 'theirs.txt': 'x' }, 'feat: theirs');
  await fleet.ok('sync', '--remote');
  await fleet.ok('promote');
  expect(git('rev-parse', 'main^')).toBe(theirs);

  push({ 'more.txt': 'x' }, 'feat: more');
  await fleet.ok('sync', '--remote');
  await land(fleet, 'b', committing('a.txt', 'fix: change a', 'other') + DONE);
  expect(await fleet.run('promote')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('git pull --rebase'),
  });
  git('pull', '--rebase');
  await fleet.ok('promote');
  git('push');
  expect(git('log', '--format=%an %s', '-4', 'main')).toBe(
    'Test fix: change a\nTest feat: add a\nTeammate feat: more\nTeammate feat: theirs',
  );
});
