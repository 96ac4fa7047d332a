import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { checkoutAt } from '../../support/repo.ts';

const BASE = 'test/integration';
const filesIn = (fleet, branch) => fleet.repo.git('ls-tree', '--name-only', branch).split('\n');

async function approved(scripts, config = {}) {
  const fleet = makeFleet({ config });
  await fleet.init();
  for (const [id, script] of Object.entries(scripts)) await fleet.add(id, script);
  await fleet.ok('dispatch', ...Object.keys(scripts));
  for (const id of Object.keys(scripts))
    await fleet.ok('approve', id, '--sha', (await fleet.reaches(id, 'built')).headSha);
  return fleet;
}

test("a merge is a --no-ff of the reviewed SHA, away from the user's checkout", async () => {
  const fleet = await approved({ a: 'build' });
  const { git, write } = fleet.repo;
  git('switch', '-c', 'feature');
  write({ 'README.md': 'Mine, unsaved\n' });
  const { worktree, headSha } = await fleet.unit('a');
  for (const args of [['merge'], ['merge', 'repo']]) expect((await fleet.run(...args)).status).toBe(2);
  await fleet.ok('merge', 'a');
  await fleet.ok('clean');

  expect(git('rev-parse', `${BASE}^1`, `${BASE}^2`)).toBe(`${git('rev-parse', 'main')}\n${headSha}`);
  expect(await fleet.unit('a')).toMatchObject({ state: 'merged', flags: { MERGED: true, WT_CLEAN: true } });
  expect(existsSync(worktree)).toBe(false);
  expect(git('status', '--porcelain', '--branch', '--untracked-files=no')).toBe('## feature\n M README.md');
  expect((await fleet.status()).run.outcome).toBe('DRY');
  expect((await fleet.run('add', 'a', '--prompt', 'again')).status).toBe(2);
});

test('two units that pass alone and fail together never break BASE', async () => {
  const fleet = await approved(
    { a: 'build', b: 'build' },
    { checks: ['test ! -e a.txt || test ! -e b.txt'] },
  );
  const results = await Promise.all(['a', 'b'].map((id) => fleet.run('merge', id)));
  expect(results.map(({ status }) => status).sort()).toEqual([0, 1]);
  expect((await fleet.status()).units.map(({ state }) => state).sort()).toEqual(['merged', 'rejected']);
  expect(filesIn(fleet, BASE)).toHaveLength(2);
});

test('a conflict goes back to a builder, and the repair is reviewed before it is merged', async () => {
  const edit = 'commit README.md; "$PANEFLEET" done';
  const fleet = await approved({ a: edit, b: edit });
  await fleet.ok('merge', 'a');
  expect(await fleet.run('merge', 'b')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/conflicts.*README\.md/),
  });

  fleet.script({
    'b.builder': `$(grep -o 'git merge [0-9a-f]*' "$PANEFLEET_PROMPT_FILE"); commit README.md both; "$PANEFLEET" done`,
  });
  await fleet.ok('respawn', 'b');
  const { headSha } = await fleet.reaches('b', 'built');
  expect((await fleet.run('merge', 'b')).status).toBe(3);
  await fleet.ok('approve', 'b', '--sha', headSha);
  await fleet.ok('merge', 'b');
  expect(fleet.repo.git('show', `${BASE}:README.md`)).toBe('both');
});

test('a hook that rejects the update of BASE leaves the unit unmerged, with its branch', async () => {
  const fleet = await approved({ a: 'build' });
  const hook = `#!/bin/sh\n[ "$1" = prepared ] && grep -q ${BASE} && { echo frozen >&2; exit 1; }\nexit 0\n`;
  fleet.repo.write({ '.git/hooks/.keep': '' });
  writeFileSync(join(fleet.repo.dir, '.git/hooks/reference-transaction'), hook, { mode: 0o755 });
  expect(await fleet.run('merge', 'a')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('frozen'),
  });
  const unit = await fleet.unit('a');
  expect(unit.flags.MERGED).toBe(false);
  expect(fleet.repo.git('rev-parse', unit.branch)).toBe(unit.headSha);
  expect(filesIn(fleet, BASE)).toEqual(['README.md']);
});

test('merges wait, and say so, while BASE is checked out or has moved from outside', async () => {
  const fleet = await approved({ a: 'build', b: 'build' });
  const { git, commit } = fleet.repo;
  git('switch', BASE);
  expect(await fleet.run('merge', 'a')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining(`checked out in ${fleet.repo.dir}`),
  });
  git('switch', 'main');
  await fleet.reaches('a', 'merged');

  git('switch', BASE);
  commit({ 'by-hand.txt': 'x' });
  git('switch', 'main');
  expect(await fleet.run('merge', 'b')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('BASE moved'),
  });
  expect((await fleet.run('promote')).status).toBe(3);
  await fleet.ok('ack');
  await fleet.reaches('b', 'merged');
  expect(filesIn(fleet, BASE)).toEqual(['README.md', 'a.txt', 'b.txt', 'by-hand.txt']);
});

test('--after waits for the merge, and a dependency that parks is surfaced', async () => {
  const fleet = await approved({ a: 'build' });
  await fleet.add('b', 'test -e a.txt && build', '--after', 'a');
  expect(await fleet.run('dispatch', 'b')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('comes after a'),
  });
  await fleet.ok('park', 'a', '--class', 'needs-human', '--why', 'unsure');
  expect((await fleet.unit('b')).park.why).toContain('a, which is parked');

  await fleet.ok('unpark', 'a');
  expect((await fleet.unit('b')).state).toBe('held');
  await fleet.ok('merge', 'a');
  await fleet.reaches('b', 'built');
});

test('clean keeps whatever is found nowhere else, and says why', async () => {
  const fleet = makeFleet({ config: { copy: ['.env'] }, files: { '.gitignore': '.env\n' } });
  fleet.repo.write({ '.env': 'A=1\n' });
  const scripts = {
    committed: 'commit work.txt',
    uncommitted: 'echo x >draft',
    copied: 'echo B=2 >>.env',
    empty: 'true',
  };
  for (const [id, script] of Object.entries(scripts)) await fleet.add(id, script);
  await fleet.run('dispatch', ...Object.keys(scripts));
  for (const id of Object.keys(scripts)) await fleet.reaches(id, 'stopped');

  expect((await fleet.ok('clean')).split('\nStill on the disk')[0].split('\n')).toEqual([
    expect.stringMatching(/^committed: kept, because .*(merged|pushed)/),
    expect.stringMatching(/^uncommitted: kept, because .*draft/),
    expect.stringMatching(/^copied: kept, because .*\.env/),
    'empty: retired',
  ]);
  expect(readFileSync(join((await fleet.unit('uncommitted')).worktree, 'draft'), 'utf8')).toBe('x\n');
  fleet.script({ 'empty.builder': 'build' });
  await fleet.ok('respawn', 'empty');
  await fleet.reaches('empty', 'built');
});

test('a merged unit keeps a worktree that holds more than was merged', async () => {
  const fleet = await approved({ a: 'build' });
  const { worktree } = await fleet.unit('a');
  checkoutAt(worktree).write({ 'notes.txt': 'mine' });
  await fleet.ok('merge', 'a');
  expect(await fleet.unit('a')).toMatchObject({
    worktree,
    note: expect.stringContaining('notes.txt'),
    flags: { WT_CLEAN: false },
  });
});

test('sync brings in the default branch with checks, and promote goes through a clean checkout', async () => {
  const fleet = await approved({ a: 'build' }, { checks: ['test ! -e bad.txt'] });
  const { git, commit, write } = fleet.repo;
  await fleet.ok('merge', 'a');
  commit({ 'bad.txt': 'x' });
  expect((await fleet.run('sync')).status).toBe(1);
  git('mv', 'bad.txt', 'good.txt');
  git('commit', '-m', 'Mend it');
  await fleet.ok('sync');
  expect(filesIn(fleet, BASE)).toEqual(['README.md', 'a.txt', 'good.txt']);
  expect((await fleet.status()).attention).toEqual([]);

  write({ 'README.md': 'Unsaved\n' });
  expect(await fleet.run('promote')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('README.md'),
  });
  git('restore', 'README.md');
  await fleet.ok('promote');
  expect(readFileSync(join(fleet.repo.dir, 'a.txt'), 'utf8')).toBe('a 1\n');
});
