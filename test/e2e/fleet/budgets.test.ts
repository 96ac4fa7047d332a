import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';

const starts = (fleet) => fleet.staged('starts').trim().split('\n');

test('usage adds up over attempts and units, and unknown is not 0', async () => {
  const fleet = makeFleet();
  fleet.script({
    'a.builder.1': '"$PANEFLEET" usage --tokens 10 --usd 0.1; "$PANEFLEET" usage --tokens 100 --usd 1.1',
  });
  await fleet.add('a', '"$PANEFLEET" usage --tokens 50 --usd 0.2; build');
  await fleet.add('b', 'build');
  await fleet.run('run');

  const report = JSON.parse(await fleet.ok('report', '--json'));
  expect(report.units.map(({ usage }) => usage)).toEqual([
    { tokens: 150, usd: 1.3 },
    { tokens: null, usd: null },
  ]);
  expect(report.totals).toMatchObject({
    usage: { tokens: 150, usd: 1.3 },
    wasted: { attempts: 1, usage: { usd: 1.1 } },
  });
});

test.each([
  ['attemptMinutes', 0.02, ''],
  ['attemptUsd', 1, '"$PANEFLEET" usage --usd 1.5'],
  ['runUsd', 1, '"$PANEFLEET" usage --usd 1.5'],
])('%s closes the pane, keeps the work and parks the unit', async (limit, value, spending) => {
  const fleet = makeFleet();
  await fleet.add('a', `echo work >draft; ${spending}\nmark worked; stay`);
  await fleet.ok('dispatch', 'a');
  await fleet.marked('worked');
  fleet.configure({ limits: { [limit]: value } });

  const unit = await fleet.reaches('a', 'parked');
  expect(unit.park).toEqual({ class: 'needs-human', why: expect.stringContaining(limit) });
  expect(existsSync(join(unit.worktree, 'draft'))).toBe(true);
  expect((await fleet.status()).panes).toEqual([]);

  await fleet.add('b');
  expect((await fleet.run('dispatch', 'b')).status).toBe(limit === 'runUsd' ? 3 : 0);
});

test('autopilot tries a dying builder `attempts` times, each told why the last one ended', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'echo "trouble number $PANEFLEET_ATTEMPT"; exit 1');
  expect((await fleet.run('run')).status).toBe(3);
  expect(starts(fleet)).toHaveLength(3);
  expect(fleet.staged('a.builder.3.prompt')).toMatch(
    /Attempt 2: builder exited with status 1.*trouble number 2/,
  );
  expect((await fleet.unit('a')).park.why).toMatch(/3 workers died/);

  expect((await fleet.run('unpark', 'a')).status).toBe(3);
  await fleet.ok('grant', 'a', '--why', 'once more');
  await fleet.run('run');
  expect(starts(fleet)).toHaveLength(4);
});

test("a person's respawns spend nothing, and what a person closed stays stopped", async () => {
  const fleet = makeFleet({ config: { limits: { attempts: 2 } } });
  await fleet.add(
    'a',
    '[ "$PANEFLEET_ATTEMPT" -ge 4 ] && mark fourth && stay; echo "trouble $PANEFLEET_ATTEMPT"; exit 1',
  );
  for (const command of ['dispatch', 'respawn', 'respawn']) {
    await fleet.ok(command, 'a');
    await fleet.reaches('a', 'stopped');
  }
  await fleet.ok('run', '--detach');
  await fleet.marked('fourth');
  await fleet.ok('close', 'a');
  expect((await fleet.run('run')).status).toBe(3);
  expect(await fleet.unit('a')).toMatchObject({ state: 'stopped', attempts: { length: 4 } });
});

test('the same error twice running parks the unit', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'echo "$(date +%T) no such tool"; exit 1');
  await fleet.run('run');
  expect(starts(fleet)).toHaveLength(2);
  expect((await fleet.unit('a')).park.why).toMatch(/same error twice.*no such tool/);
});

test('two crashes that only end in the same line are two errors', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'echo "TypeError: number $PANEFLEET_ATTEMPT"; echo "Node.js v20"; exit 1');
  await fleet.run('run');
  expect(starts(fleet)).toHaveLength(3);
});

test('the same error on two units pauses the agent, and does not burn the backlog', async () => {
  const fleet = makeFleet();
  await fleet.init({ builders: 1 });
  fleet.script({ builder: '[ -e "$STAGE/login" ] && build; echo "Your login has expired"; exit 1' });
  for (const id of ['a', 'b', 'c', 'd']) await fleet.add(id);
  expect(await fleet.run('run')).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/scripted is paused.*login has expired/),
  });
  expect(starts(fleet)).toEqual(['a.builder.1', 'a.builder.2', 'b.builder.1']);

  fleet.open('login');
  await fleet.run('run');
  expect((await fleet.status()).units.map(({ state }) => state)).toEqual([
    'built',
    'built',
    'built',
    'built',
  ]);
});
