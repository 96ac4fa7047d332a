import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fleetOn } from './projects.ts';

const fleetWith = (config) => fleetOn({ files: { 'README.md': 'Hello\n' } }, { config });

const EVERY_SECOND = 'if rmdir "$STAGE/odd"; then true; else mkdir "$STAGE/odd"; false; fi';

test('flakiness that the unit brought is a failure', async () => {
  const fleet = fleetWith({ checks: [`test ! -e a.txt || ${EVERY_SECOND}`] });
  await fleet.add('a', 'build');

  await fleet.run('run');

  expect((await fleet.unit('a')).findings[0]).toMatch(
    /^its checks are flaky: they failed 2 of 3 runs, and on BASE 0 of/,
  );
});

test('a check that is flaky on BASE too blames no builder, and the reviewer is told', async () => {
  const fleet = fleetWith({ checks: [EVERY_SECOND] });
  await fleet.add('a', 'build');

  await fleet.ok('run');

  expect(fleet.staged('a.reviewer.1.prompt')).toMatch(/## Flaky[\s\S]*BASE failed 1 of 1 runs too/);
});

test.each([
  ['the checks need', { checks: ['test ! -e "$STAGE/down"'] }, 'mark down'],
  [
    'setup needs',
    {
      setup: ['test ! -e "$STAGE/down"'],
      checks: ['test -e "$STAGE/once" || { touch "$STAGE/once" "$STAGE/down"; }'],
    },
    ':',
  ],
])('an outage of what %s holds the run, blames nobody, and is outlasted', async (_, config, first) => {
  const fleet = fleetWith(config);
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  for (const id of ids) await fleet.add(id, `${id === 'a' ? first : ':'}; build`);
  const running = fleet.run('run');
  await expect.poll(() => fleet.ok('status')).toContain('the run is held, and goes on by itself');
  await fleet.crash();

  rmSync(join(fleet.stage, 'down'));

  expect(await running).toMatchObject({ status: 0 });
  expect(fleet.staged('starts').match(/builder/g)).toHaveLength(ids.length);
  expect((await fleet.status()).attention).toEqual([]);
});

test('on a red BASE the unit that mends it merges, and the others take that in at no cost', async () => {
  const fleet = fleetWith({ checks: ['test -e mend.txt'] });
  fleet.script({
    'a.builder.1': 'build',
    'a.builder.2': 'git merge -q --no-edit test/integration; "$PANEFLEET" done',
  });
  await fleet.init();
  await fleet.add('a');
  await fleet.add('mend', 'gate go; build');
  await fleet.ok('dispatch', 'a', 'mend');
  expect(await fleet.run('wait', 'a', '--for', 'built')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('waits for BASE'),
  });
  fleet.open('go');
  await fleet.reaches('mend', 'built');

  await fleet.ok('run');

  expect(fleet.ledger()).toContain('a · rejected: it needs a newer BASE');
});

test('a repair for a conflict that never merged BASE is sent back', async () => {
  const fleet = fleetWith({ limits: { attempts: 2 } });
  fleet.script({ 'b.builder.2': 'build' });
  await fleet.init();
  await fleet.add('a', 'gate go; commit same.txt; "$PANEFLEET" done');
  await fleet.add('b', 'mark go; gate merged; commit same.txt; "$PANEFLEET" done');
  const running = fleet.run('run');
  await fleet.reaches('a', 'merged');
  fleet.open('merged');
  await running;

  expect((await fleet.unit('b')).findings[0]).toMatch(/^it has not merged BASE at/);
  expect(fleet.staged('starts')).not.toContain('b.reviewer.2');
});

test('promote checks the result, and leaves main where it is if that is red', async () => {
  const fleet = fleetWith({ checks: ['test ! -e a.txt || test ! -e clash.txt'] });
  await fleet.add('a', 'build');
  await fleet.ok('run');
  const main = fleet.repo.commit({ 'clash.txt': 'Green by itself\n' });

  expect(await fleet.run('promote')).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/Nothing was promoted.*the check .* failed/),
  });
  expect(fleet.repo.git('rev-parse', 'main')).toBe(main);

  fleet.repo.git('rm', '-q', 'clash.txt');
  fleet.repo.git('commit', '-qm', 'Give way');
  await fleet.ok('promote');
});

test('promote checks a BASE that a person moved, though main could fast-forward to it', async () => {
  const fleet = fleetWith({ checks: ['test ! -e broken'] });
  await fleet.init();
  const main = fleet.repo.git('rev-parse', 'main');
  fleet.repo.git('switch', '-q', 'test/integration');
  fleet.repo.commit({ broken: '' });
  fleet.repo.git('switch', '-q', 'main');
  await fleet.ok('ack');

  expect((await fleet.run('promote')).status).toBe(3);
  expect(fleet.repo.git('rev-parse', 'main')).toBe(main);
});

test('promote runs a check that is never reused, though BASE has just passed it', async () => {
  const fleet = fleetWith({ checks: [{ run: 'test ! -e "$STAGE/advisory"', cache: false }] });
  await fleet.add('a', 'build');
  await fleet.ok('run');
  const main = fleet.repo.git('rev-parse', 'main');
  fleet.open('advisory');

  expect((await fleet.run('promote')).status).toBe(3);
  expect(fleet.repo.git('rev-parse', 'main')).toBe(main);
});

test('a unit starts from the accepted BASE, and so brings in no commit that the person refused', async () => {
  const fleet = fleetWith({});
  await fleet.init();
  const { repo } = fleet;
  const accepted = repo.git('rev-parse', 'main');
  repo.git('branch', '-f', 'test/integration', repo.commit({ 'refused.txt': '' }));
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  repo.git('branch', '-f', 'test/integration', accepted);

  await fleet.ok('run');

  expect(repo.git('ls-tree', '--name-only', 'test/integration')).toBe('README.md\na.txt');
});
