import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, makeFleet } from '../../support/fleet.ts';
import { checkoutAt } from '../../support/repo.ts';
import { approved, ends, read, startBuilders, supervisorOf, tmux } from './faults.ts';

const WORKING = 'commit early.txt; echo draft >draft.txt; mark api; stay';

async function working() {
  const fleet = makeFleet();
  await fleet.init();
  await startBuilders(fleet, { api: WORKING });
  const [pane, { worktree }] = await Promise.all([fleet.pane('api'), fleet.unit('api')]);
  const pids = [pane.pid, await supervisorOf(fleet), tmux(fleet, 'display-message', '-p', '#{pid}')];
  return { fleet, pane, worktree, pids, beside: (name) => join(dirname(fleet.repo.dir), name) };
}

const filesAt = ({ repo }, sha) => repo.git('ls-tree', '--name-only', sha).split('\n');

test.for(['a copy', 'a copy made with the worktrees'])(
  "%s leaves the original's worker alone",
  async (kind) => {
    const { fleet, pane, worktree, beside } = await working();
    execFileSync('cp', ['-Rp', fleet.repo.dir, beside('copy')]);
    if (kind !== 'a copy') execFileSync('cp', ['-Rp', beside('repo.panefleet'), beside('copy.panefleet')]);
    const copy = makeFleet({ repo: checkoutAt(beside('copy')) });
    fleet.script({ 'api.builder.2': 'git add .; build' });

    await copy.ok('resume');
    const { headSha } = await copy.reaches('api', 'built');
    await copy.ok('approve', 'api', '--sha', headSha);
    await copy.ok('merge', 'api');
    await copy.ok('stop');

    expect(filesAt(copy, headSha)).toContain('early.txt');
    expect(filesAt(copy, headSha).includes('draft.txt')).toBe(kind !== 'a copy');
    expect(await isAlive(pane.pid)).toBe(true);
    expect(await fleet.pane('api')).toMatchObject({ pid: pane.pid, attempt: 1 });
    expect(checkoutAt(worktree).git('status', '--short')).toBe('?? draft.txt');
    expect(filesAt(fleet, 'panefleet/test/api')).not.toContain('api.txt');
  },
);

test('a moved repository ends its fleet, leaves nothing at the old place, and resumes at the new', async () => {
  const { fleet, pids, beside } = await working();

  renameSync(fleet.repo.dir, beside('moved'));

  for (const pid of pids) await ends(pid);
  expect(existsSync(fleet.repo.dir)).toBe(false);
  const moved = makeFleet({ repo: checkoutAt(beside('moved')) });
  fleet.script({ 'api.builder.2': 'git add .; build' });
  await moved.ok('resume');
  const { headSha, worktree } = await moved.reaches('api', 'built');
  expect(worktree).toBe(beside('moved.panefleet/test/api'));
  expect(filesAt(moved, headSha)).toEqual(expect.arrayContaining(['early.txt', 'draft.txt']));
});

test('a repository that is resumed the moment it has moved has one writer', async () => {
  const { fleet, pids, beside } = await working();
  fleet.script({ 'api.builder.2': 'git add .; build' });

  renameSync(fleet.repo.dir, beside('moved'));
  const moved = makeFleet({ repo: checkoutAt(beside('moved')) });
  await moved.ok('resume');

  await moved.reaches('api', 'built');
  for (const pid of pids) await ends(pid);
  expect(moved.peakLivePanes()).toBe(1);
  await moved.crash();
  expect((await moved.unit('api')).state).toBe('built');
  expect(existsSync(fleet.repo.dir)).toBe(false);
});

test('a deleted repository ends its fleet, and nothing is made again', async () => {
  const { pids, beside } = await working();

  for (const name of ['repo', 'repo.panefleet']) rmSync(beside(name), { recursive: true });

  for (const pid of pids) await ends(pid);
  expect(readdirSync(beside('.')).sort()).toEqual(['home', 'stage']);
});

test('a unit that the journal calls merged and git does not is verified again', async () => {
  const fleet = makeFleet();
  await fleet.init();
  const head = await approved(fleet, 'api');
  await fleet.ok('merge', 'api');
  await fleet.ok('stop');

  fleet.repo.git('branch', '--force', 'test/integration', 'main');
  await fleet.ok('resume');

  expect((await fleet.reaches('api', 'built')).flags).toMatchObject({ MERGED: false, REVIEWED: false });
  expect(fleet.ledger()).toContain('recorded as merged, but BASE does not contain it');
  await fleet.ok('ack');
  await fleet.ok('approve', 'api', '--sha', head);
  await fleet.ok('merge', 'api');
  expect(filesAt(fleet, 'test/integration')).toContain('api.txt');
});

test("the locks of a builder's killed git do not stop the next builder", async () => {
  const { fleet, worktree } = await working();
  await fleet.ok('close', 'api');
  const gitDir = checkoutAt(worktree).git('rev-parse', '--absolute-git-dir');
  writeFileSync(join(gitDir, 'index.lock'), '');
  fleet.repo.write({ '.git/refs/heads/panefleet/test/api.lock': '' });
  fleet.script({ 'api.builder.2': 'git add .; build' });

  await fleet.ok('respawn', 'api');

  await fleet.reaches('api', 'built');
});

test('a stale lock on BASE is named and left, and the merge goes through once it is removed', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await approved(fleet, 'api');
  const lock = join(fleet.paths.commonDir, 'refs/heads/test/integration.lock');
  writeFileSync(lock, '');

  const { status, stdout, stderr } = await fleet.run('merge', 'api');

  expect(status).toBe(1);
  expect(stdout + stderr).toContain(`${lock} is in the way`);
  rmSync(lock);
  await fleet.ok('unpark', 'api');
  await fleet.ok('merge', 'api');
  expect(filesAt(fleet, 'test/integration')).toContain('api.txt');
});

test('a worktree deleted under its builder is made again, with the commits', async () => {
  const { fleet, worktree } = await working();
  fleet.script({ 'api.builder.2': 'build' });

  rmSync(worktree, { recursive: true });
  await fleet.ok('respawn', 'api');

  expect(filesAt(fleet, (await fleet.reaches('api', 'built')).headSha)).toContain('early.txt');
});

test('the deleted branch of a stopped unit comes back with its commits', async () => {
  const { fleet, worktree } = await working();
  const early = checkoutAt(worktree).git('rev-parse', 'HEAD');
  await fleet.ok('close', 'api');
  fleet.script({ 'api.builder.2': 'mark again; stay' });

  fleet.repo.git('update-ref', '-d', 'refs/heads/panefleet/test/api');
  await fleet.ok('respawn', 'api');

  await fleet.marked('again');
  expect(checkoutAt(worktree).git('rev-parse', 'HEAD')).toBe(early);
  expect(read(join(worktree, 'draft.txt'))).toBe('draft\n');
});

test('a reviewed branch and BASE that are deleted are restored, with an incident', async () => {
  const fleet = makeFleet();
  await fleet.init();
  const head = await approved(fleet, 'api');
  fleet.repo.git('worktree', 'remove', '--force', '--force', (await fleet.unit('api')).worktree);

  fleet.repo.git('branch', '-D', 'panefleet/test/api', 'test/integration');
  await fleet.ok('merge', 'api');

  expect(fleet.repo.git('rev-parse', 'test/integration^2')).toBe(head);
  expect(fleet.ledger().match(/was deleted, and is restored/g)).toHaveLength(2);
});
