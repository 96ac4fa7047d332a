import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeFleetWithHosts } from './support/fleet.ts';

async function pooled({ config = {}, pool = {}, ...options } = {}) {
  const fleet = await makeFleetWithHosts({
    nomad: { pool: { panes: 4, ...pool } },
    config: { hosts: { local: { panes: 0 } }, reviewers: ['scripted'], ...config },
    ...options,
  });
  const { cluster } = fleet;
  return Object.assign(fleet, {
    async isEmpty() {
      await expect.poll(cluster.jobs).toEqual([]);
      await expect.poll(cluster.processes).toEqual([]);
    },
  });
}

const APPROVE = '"$PANEFLEET" verdict pass';

test('a unit is built, checked, repaired and merged in jobs, and the token stays here', async () => {
  const fleet = await pooled({
    config: { checks: ['env >>"$STAGE/env"; test "$MACHINE" = node && test ! -e one.txt -o -e mended.txt'] },
    pool: { secrets: true },
  });
  fleet.script({
    reviewer: APPROVE,
    'one.builder.1': 'env >>"$STAGE/env"; build',
    'one.builder.2': 'test -e one.txt && commit mended.txt && "$PANEFLEET" done',
  });
  await fleet.init();
  await fleet.ok('run');
  await fleet.add('one');
  await fleet.reaches('one', 'merged');
  await fleet.isEmpty();

  expect(fleet.repo.git('ls-tree', '--name-only', 'test/integration')).toContain('mended.txt\none.txt');
  expect([fleet.ranOn('one'), fleet.ranOn('one', 'builder', 2), fleet.ranOn('one', 'reviewer')]).toEqual([
    'node',
    'node',
    'node',
  ]);
  expect(fleet.ledger()).not.toContain('made anew');
  expect(fleet.staged('env')).toContain('NOMAD_ALLOC_ID');
  const places = [fleet.repo.dir, fleet.stage, fleet.cluster.nodes.node.home];
  expect((await execa('grep', ['-rl', fleet.cluster.token, ...places], { reject: false })).stdout).toBe('');
});

test('a pending job says why, jobs outlast the supervisor, and closing or stopping brings work home', async () => {
  const fleet = await pooled({ cluster: { cpu: 700 } });
  await fleet.init();
  await fleet.add('one', 'commit kept.txt; echo unsaved >draft.txt; rm README.md; mark one; stay');
  await fleet.ok('dispatch', 'one');
  await fleet.marked('one');
  await fleet.add('two', 'echo unsaved >draft.txt; mark two; stay');
  const second = fleet.run('dispatch', 'two');
  await expect.poll(fleet.ledger).toContain('is pending on pool: cpu is exhausted on 1 node');
  expect(await fleet.ok('status')).toContain('cpu is exhausted on 1 node');

  const jobs = await fleet.cluster.jobs();
  await fleet.crash();
  await second;
  await fleet.ok('close', 'one');
  await fleet.marked('two');
  expect(await fleet.cluster.jobs()).toEqual(jobs.filter((id) => id.includes('-two-')));

  fleet.script({
    'one.builder.2': '(cat kept.txt draft.txt; git status --short) >"$STAGE/found"; mark again; stay',
  });
  await fleet.ok('close', 'two');
  await fleet.ok('dispatch', 'one');
  await fleet.marked('again');
  expect(fleet.staged('found')).toBe('one 1\nunsaved\n D README.md\n?? draft.txt\n');
  await fleet.ok('stop');
  expect(await fleet.cluster.jobs()).toEqual([]);
  await fleet.isEmpty();
});

test('a job that Nomad stops is given up and its work saved, and one on a silent node is not', async () => {
  const fleet = await pooled();
  const { cluster } = fleet;
  fleet.script({
    reviewer: APPROVE,
    'one.builder.1': 'echo unsaved >draft.txt; mark working; stay',
    'one.builder.2': 'mark again; gate go; build',
  });
  await fleet.init();
  await fleet.ok('run');
  await fleet.add('one');
  await fleet.marked('working');
  await cluster.ask(`job/${(await cluster.jobs())[0]}`, undefined, 'DELETE');
  await fleet.marked('again');
  const ref = 'refs/panefleet/salvage/test/one.builder.1';
  await expect.poll(fleet.ledger).toContain(ref);
  expect(fleet.repo.git('show', `${ref}:draft.txt`)).toBe('unsaved');

  cluster.nodeLinks.cut();
  await expect.poll(() => fleet.ok('status')).toMatch(/unreachable.*Nomad has lost touch/s);
  fleet.open('go');
  cluster.nodeLinks.heal();
  await fleet.reaches('one', 'merged');
  expect(fleet.staged('starts')).not.toContain('one.builder.3');
  await fleet.isEmpty();
});
