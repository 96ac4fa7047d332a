import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { BASE, filesIn, land, resolving, teammate } from './rules.ts';

test('work goes to the branch that BASE was cut from, in the next run too, and elsewhere only if named', async () => {
  const fleet = makeFleet();
  const { git, commit } = fleet.repo;
  const main = git('rev-parse', 'main');
  git('switch', '-c', 'half-done');
  commit({ 'half.txt': 'x' }, 'Begin something');
  expect(await fleet.init()).toContain('BASE is cut from half-done');
  await land(fleet, 'a', 'build');

  commit({ 'more.txt': 'x' }, 'Go on with it');
  expect(await fleet.ok('sync')).toMatch(/has half-done.*\n {2}\w{7} Go on with it \(Test\)$/);
  expect(await fleet.ok('promote', '--into', 'main', '--dry-run')).toMatch(
    /main would get 3 commits.*Begin something/s,
  );
  expect(await fleet.ok('promote')).toMatch(/merged into half-done.*\n {2}\w{7} Write a.txt \(Test\)$/);
  expect(filesIn(fleet, 'half-done')).toContain('a.txt');

  git('switch', 'main');
  await fleet.ok('init', '--run', 'next', '--from', BASE);
  await land(fleet, 'b', 'build');
  await fleet.ok('promote');
  expect(filesIn(fleet, 'half-done')).toContain('b.txt');
  expect(git('rev-parse', 'main')).toBe(main);

  for (const wrong of ['next/integration', 'panefleet/next/b', 'a b'])
    expect((await fleet.run('promote', '--into', wrong)).status).toBe(2);
  await fleet.ok('promote', '--into', 'main');
  expect(filesIn(fleet, 'main')).toContain('b.txt');
});

test('a BASE that is cut from a commit on no branch is promoted nowhere by itself', async () => {
  const fleet = makeFleet();
  fleet.repo.git('switch', '--detach');
  await fleet.ok('init', '--run', 'tagged');
  expect((await fleet.status()).run.target).toBe('main');

  fleet.repo.commit({ 'half.txt': 'x' });
  expect(await fleet.init()).toContain('promote will need --into');
  expect(await fleet.run('promote')).toMatchObject({ status: 2, stderr: expect.stringContaining('--into') });
  expect(filesIn(fleet, 'main')).not.toContain('half.txt');
});

test('init says that main is behind its remote, and sync brings that with no branch of the user’s moved', async () => {
  const fleet = makeFleet();
  const push = teammate(fleet);
  push({ 'one.txt': 'x' }, 'Add one');
  fleet.repo.git('fetch');
  const refs = () => fleet.repo.git('rev-parse', 'main', 'origin/main');
  const before = refs();
  expect(await fleet.init()).toContain('main is 1 commit behind origin/main');
  expect(await fleet.ok('sync')).toContain('sync --remote');

  push({ 'two.txt': 'x' }, 'Add two');
  expect(await fleet.ok('sync', '--remote', '--dry-run')).toContain('would get 2 commits from origin/main');
  expect(filesIn(fleet, BASE)).toEqual(['README.md']);
  expect(await fleet.ok('sync', '--remote')).toContain('Add two (Teammate)');
  expect(filesIn(fleet, BASE)).toEqual(['README.md', 'one.txt', 'two.txt']);
  expect(refs()).toBe(before);
});

test('a conflict in sync or promote goes to one builder, and the teammate’s commits keep their author', async () => {
  const fleet = makeFleet({ config: { checks: ['! grep -rs "<<<<" a.txt'] } });
  const push = teammate(fleet);
  await fleet.init();
  await land(fleet, 'a', 'build');
  const theirs = push({ 'a.txt': 'theirs\n' }, 'Write it too');

  // The first builder does the work by hand, and merges nothing.
  fleet.script({
    'merge-origin-main.builder.1': 'gate go; commit a.txt both; "$PANEFLEET" done',
    'merge-origin-main.builder': resolving('both'),
  });
  for (const words of ['as the unit merge-origin-main', 'merge-origin-main is building'])
    expect(await fleet.run('sync', '--remote')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(words),
    });
  fleet.open('go');
  expect((await fleet.reaches('merge-origin-main', 'rejected')).findings).toEqual([
    expect.stringContaining('has not merged origin/main'),
  ]);
  await fleet.ok('dispatch', 'merge-origin-main');
  await land(fleet, 'merge-origin-main');
  expect(fleet.repo.git('merge-base', theirs, BASE)).toBe(theirs);

  // This one is resolved by keeping BASE's side, so that no file changes.
  fleet.repo.commit({ 'a.txt': 'mine\n' });
  fleet.script({ 'merge-main.builder': resolving('both') });
  expect(await fleet.run('promote')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('merge-main'),
  });
  await land(fleet, 'merge-main');
  await fleet.ok('promote');
  expect(fleet.repo.git('show', 'main:a.txt')).toBe('both');
});

test('a unit may merge the branch that BASE was cut from, and no other of a teammate’s', async () => {
  const fleet = makeFleet();
  const push = teammate(fleet);
  await fleet.init();
  push({ 'one.txt': 'x' });
  fleet.repo.git('fetch');
  await land(fleet, 'a', 'git merge -q origin/main; build');

  push({ 'two.txt': 'x' });
  fleet.repo.git('fetch', '--refmap=', 'origin', 'main:elsewhere');
  await fleet.add('b', 'git merge -q --no-edit elsewhere; build');
  await fleet.ok('dispatch', 'b');
  expect((await fleet.reaches('b', 'rejected')).findings[0]).toContain('by the author Teammate');
});

test('under autoSync, autopilot follows the remote through a conflict, and promotes nothing', async () => {
  const fleet = makeFleet({ config: { autoSync: true, reviewers: ['scripted'] } });
  const push = teammate(fleet);
  const main = fleet.repo.git('rev-parse', 'main');
  await fleet.init();
  fleet.script({ reviewer: '"$PANEFLEET" verdict pass', 'merge-origin-main.builder': resolving('both') });
  await fleet.add('a', 'gate go; build');
  await fleet.add('slow', 'stay');
  push({ 'one.txt': 'x' });
  await fleet.ok('run', '--detach');
  await expect.poll(() => filesIn(fleet, BASE)).toContain('one.txt');
  await expect.poll(() => fleet.ledger()).toContain('synced:');

  await fleet.ok('pause');
  fleet.open('go');
  await land(fleet, 'a');
  push({ 'a.txt': 'theirs\n' });
  await fleet.ok('run', '--detach');
  await expect.poll(() => fleet.repo.git('show', `${BASE}:a.txt`)).toBe('both');
  expect(fleet.staged('starts')).toContain('merge-origin-main.reviewer.1');
  expect(fleet.repo.git('rev-parse', 'main')).toBe(main);
});
