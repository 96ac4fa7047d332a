import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isAlive, makeFleet } from '../../support/fleet.ts';

const states = async (fleet) => (await fleet.status()).units.map(({ state }) => state);
const editLedger = (fleet, from, to) => writeFileSync(fleet.ledgerFile(), fleet.ledger().replace(from, to));

test('twelve racing dispatches never pass the cap, and all get their turn', async () => {
  const fleet = makeFleet();
  await fleet.init({ builders: 2 });
  const ids = Array.from({ length: 12 }, (_, n) => `u${n}`);
  await Promise.all(ids.map((id) => fleet.add(id, 'gate go; build')));

  const results = await Promise.all(ids.map((id) => fleet.run('dispatch', id)));
  expect(results.map(({ status }) => status).sort()).toEqual([0, 0, ...Array(10).fill(3)]);
  expect(results.find(({ status }) => status === 3).stderr).toMatch(
    /is held: builders 2\/2 \(u\d+, u\d+\).*\n.*wip --builders 3/,
  );
  await expect.poll(fleet.peakLivePanes).toBe(2);

  fleet.open('go');
  await expect.poll(() => states(fleet)).toEqual(Array(12).fill('built'));
  expect(fleet.peakLivePanes()).toBe(2);
  expect(fleet.staged('starts').trim().split('\n')).toHaveLength(12);
});

test('racing clients start one supervisor and one run', async () => {
  const fleet = makeFleet();
  await Promise.all(Array.from({ length: 8 }, (_, n) => fleet.add(`u${n}`)));
  expect((await fleet.status()).units).toHaveLength(8);
  expect(fleet.ledger().match(/run started/g)).toHaveLength(1);
});

test('held units start in the order asked for, by whatever route', async () => {
  const fleet = makeFleet();
  await fleet.init({ builders: 1 });
  await fleet.add('dead', 'exit 1');
  await fleet.ok('dispatch', 'dead');
  await fleet.reaches('dead', 'stopped');
  fleet.script({ 'dead.builder': 'build' });
  for (const id of ['first', 'b', 'c']) await fleet.add(id, id === 'first' ? 'gate go; build' : 'build');
  await fleet.ok('dispatch', 'first');

  expect((await fleet.run('dispatch', 'c', 'b')).status).toBe(3);
  expect((await fleet.run('respawn', 'dead')).status).toBe(3);
  await fleet.ok('resume');
  expect((await fleet.status()).panes).toHaveLength(1);

  fleet.open('go');
  await fleet.reaches('dead', 'built');
  expect(fleet.staged('starts').trim().split('\n').slice(1)).toEqual([
    'first.builder.1',
    'c.builder.1',
    'b.builder.1',
    'dead.builder.2',
  ]);
  expect(fleet.peakLivePanes()).toBe(1);
});

test('a respawn starts its builder only after the last one is gone', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'trap "" HUP TERM; mark "up$PANEFLEET_ATTEMPT"; stay');
  await fleet.ok('dispatch', 'a');
  for (const attempt of [1, 2, 3]) {
    await fleet.marked(`up${attempt}`);
    await fleet.ok('respawn', 'a');
  }
  await fleet.marked('up4');
  expect(fleet.peakLivePanes()).toBe(1);
  expect((await fleet.run('dispatch', 'a')).status).toBe(3);
});

test('the cap follows the header as it is saved', async () => {
  const fleet = makeFleet();
  await fleet.init({ builders: 1 });
  for (const id of ['a', 'b', 'c']) await fleet.add(id);
  await fleet.run('dispatch', 'a', 'b', 'c');

  editLedger(fleet, 'builders=1', 'builders=2');
  await expect.poll(() => states(fleet)).toEqual(['building', 'building', 'held']);
  await expect.poll(fleet.ledger).toContain('cap changed to builders=2');

  await expect.poll(async () => (await fleet.pane('b')).pid).toBeTruthy();
  const { panes } = await fleet.status();
  editLedger(fleet, 'builders=2', 'builders=0');
  await expect.poll(async () => (await fleet.status()).wip.builders).toEqual({ cap: 0, live: 2 });
  for (const { pid } of panes) expect(await isAlive(pid)).toBe(true);

  editLedger(fleet, 'builders=0', 'builders=lots');
  await fleet.ok('close', 'a');
  expect((await fleet.unit('c')).note).toMatch(/header cannot be read.*lots/);

  editLedger(fleet, 'WIP: builders=lots reviewers=1', 'WIP ≤2');
  await fleet.reaches('c', 'building');
  expect((await fleet.status()).wip.total).toEqual({ cap: 2, live: 2 });

  await fleet.ok('wip', '--builders', '5');
  expect(fleet.ledger().split('\n')[0]).toMatch(/builders=5 reviewers=1$/);
});

test("the ledger keeps a person's text, and gets back what a stale save or a deletion lost", async () => {
  const fleet = makeFleet();
  await fleet.init();
  const stale = fleet.ledger();
  await fleet.add('a');
  writeFileSync(fleet.ledgerFile(), `${stale}\nA note of my own.\n`);
  await expect.poll(fleet.ledger).toMatch(/A note of my own\.\n[\s\S]*a · queued/);

  rmSync(fleet.ledgerFile());
  await expect.poll(fleet.ledger).toMatch(/^RUN: test[\s\S]*a · queued/);
});

test('init adopts a ledger, and writes in the cap that it lacks', async () => {
  const fleet = makeFleet();
  fleet.repo.write({
    'notes/old.md': '# Old\n\nRUN: old · BASE: old/base · T0: 2026-01-01T00:00:00Z\n\n09:00Z · x · by hand\n',
  });
  await fleet.ok('init', '--ledger', 'notes/old.md');
  const { run, wip } = await fleet.status();
  expect(run).toMatchObject({ id: 'old', base: 'old/base', ledger: `${fleet.repo.dir}/notes/old.md` });
  expect(wip.builders.cap).toBe(3);
  expect(readFileSync(run.ledger, 'utf8')).toMatch(
    /^# Old\n\nRUN: old .*WIP: builders=3 reviewers=1\n\n09:00Z · x · by hand\n/,
  );
});
