import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { makeFleetWithHosts } from './support/fleet.ts';

const CAP = 5;
const BASE = 'test/integration';
const SLOWLY = { interval: 250, timeout: 400_000 };

test('30 units are each merged once, through a partition, a killed host and a killed supervisor', {
  timeout: 900_000,
}, async () => {
  const fleet = await makeFleetWithHosts({
    ssh: { east: { panes: 2, checks: 2 }, west: { panes: 3, checks: 2 } },
    nomad: { pool: { panes: 2 } },
    cluster: { nodes: ['pool'] },
    config: {
      hosts: { local: { panes: 0 } },
      checks: ['echo "$MACHINE" >>"$STAGE/checked"'],
      reviewers: ['scripted'],
    },
  });
  const { east, west } = fleet.hosts;
  const { git } = fleet.repo;
  const until = (holds) => expect.poll(async () => (await holds()) || fleet.ledger(), SLOWLY).toBe(true);
  const logs = (text) => until(() => fleet.ledger().includes(text));
  const hasEnded = (unit) =>
    until(
      () =>
        execaSync('flock', ['-ns', `${fleet.stage}/alive/builder.${unit}.1`, 'true'], { reject: false })
          .exitCode === 0,
    );
  const filesOf = (ref) => git('ls-tree', '--name-only', ref).split('\n');

  await fleet.init({ builders: CAP, reviewers: 2 });
  fleet.script({
    builder: 'build',
    reviewer: '"$PANEFLEET" verdict pass',
    'cut-off.builder': 'commit cut-off.txt; mark cut-off; gate partition; "$PANEFLEET" done; stay',
    'late.builder.1': 'mark late; gate given-up; commit too-late.txt; "$PANEFLEET" done; stay',
    'lost.builder.1':
      'commit early.txt; echo draft >draft.txt; echo "Half way" | "$PANEFLEET" checkpoint; mark lost; stay',
    'patient.builder': 'mark patient; gate restarted; build',
  });
  const placed = { 'cut-off': 'east', late: 'east', lost: 'west', patient: 'pool' };
  for (const [unit, host] of Object.entries(placed)) await fleet.add(unit, undefined, '--host', host);
  const units = [...Object.keys(placed), ...Array.from({ length: 26 }, (_, place) => `unit-${place}`)];
  await fleet.ok('run', '--detach');
  for (const unit of Object.keys(placed)) await until(() => fleet.ranOn(unit) === placed[unit]);
  for (const unit of Object.keys(placed)) await fleet.marked(unit);
  await Promise.all(units.slice(4).map((unit) => fleet.add(unit)));
  await until(async () => filesOf((await fleet.unit('lost')).branch).includes('early.txt'));

  // A done that is sent while cut off closes its pane there, and keeps its slot here.
  east.relay.cut();
  await logs('host east is unreachable');
  fleet.open('partition');
  await hasEnded('cut-off');
  expect(await fleet.pane('cut-off')).toMatchObject({ activity: 'unreachable' });

  // One that is given up works on beside its successor.
  await fleet.ok('give-up', 'late');
  await fleet.ok('edit', 'late', '--host', 'any');
  await until(() => fleet.ranOn('late', 'builder', 2) !== '');
  fleet.open('given-up');
  await hasEnded('late');

  await west.kill();
  await logs('host west is unreachable');
  await fleet.crash();
  fleet.open('restarted');
  await fleet.ok('give-up', '--host', 'west');
  await fleet.ok('edit', 'lost', '--host', 'any');
  await west.start();
  east.relay.heal();

  await until(async () => {
    const status = await fleet.status();
    const isSalvaged = status.hosts.every(
      ({ state, unsalvaged }) => state === 'up' && unsalvaged.length === 0,
    );
    return isSalvaged && status.units.every(({ state, flags }) => state === 'merged' && flags.WT_CLEAN);
  });

  const merges = git('rev-list', '--first-parent', '--merges', BASE).split('\n');
  const brought = merges.flatMap((sha) => git('diff', '--name-only', `${sha}^`, sha).split('\n'));
  expect(merges).toHaveLength(30);
  expect(brought.sort()).toEqual([...units.map((unit) => `${unit}.txt`), 'early.txt'].sort());
  const builderOf = (unit) => git('show', `${BASE}:${unit}.txt`);
  expect(['cut-off', 'lost', 'patient'].map(builderOf)).toEqual(['cut-off 1', 'lost 2', 'patient 1']);
  const saved = git('for-each-ref', '--format=%(refname)', 'refs/panefleet/salvage').split('\n');
  expect(saved.flatMap(filesOf)).toEqual(expect.arrayContaining(['too-late.txt', 'draft.txt']));

  expect(fleet.peakLivePanes()).toBeLessThanOrEqual(CAP);
  expect(fleet.staged('checked').split('\n')).not.toContain('local');
  expect(fleet.ledger()).not.toMatch(/INCIDENT|inconclusive|no report/);

  await fleet.ok('stop');
  await expect.poll(() => [east, west, fleet.cluster].flatMap((machine) => machine.processes())).toEqual([]);
  expect(await fleet.cluster.jobs()).toEqual([]);
  await expect.poll(() => [east.relay.open(), west.relay.open()]).toEqual([0, 0]);
});
