import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claimBlock } from '../../../src/checks/ports.ts';
import { makeFleet } from '../../support/fleet.ts';
import { scratch } from '../../support/repo.ts';

vi.mock('node:crypto', async (original) => ({ ...(await original()), randomInt: () => process.pid % 1000 }));

const linesOf = (text) => text.split('\n').filter(Boolean);
const SAY = 'echo $PANEFLEET_UNIT $PANEFLEET_SLOT $PORT $PANEFLEET_PORT';

/** Like a database, the folder cannot be made twice or dropped twice. */
const DATABASE = '"$STAGE/db/$PANEFLEET_SLOT"';
const withDatabase = {
  setup: [`mkdir -p "$STAGE/db"; mkdir ${DATABASE} && ${SAY} >${DATABASE}/owner`],
  teardown: [`test -f README.md && test "$(${SAY})" = "$(cat ${DATABASE}/owner)" && rm -r ${DATABASE}`],
};
const OWNS = `test "$(${SAY})" = "$(cat ${DATABASE}/owner)"`;
const databases = (fleet) => readdirSync(join(fleet.stage, 'db'));

test('a block is passed over if it is claimed, or if anything listens on one of its ports', async () => {
  const held = new Map();
  const claims = { folder: scratch(), holds: (owner, port) => held.get(owner) === port };
  const take = (owner) => claimBlock(claims, owner, (port) => held.set(owner, port));
  const first = await take('one');
  expect(await take('two')).toBeGreaterThan(first);
  held.clear();
  expect(await take('three')).toBe(first);

  held.clear();
  const server = createServer().listen(first + 9, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  expect(await take('four')).toBeGreaterThan(first);
});

test('builders, reviewers and checks have ports and slots of their own, also over a crash, and each setup is undone', async () => {
  const fleet = makeFleet({
    env: { PORT: '3000' },
    config: { ...withDatabase, checks: [OWNS, 'test -n "$PANEFLEET_UNIT"'], reviewers: ['scripted'] },
  });
  fleet.script({
    builder: `${SAY} >>"$STAGE/builders"; gate go; ${OWNS} && build`,
    reviewer: `${OWNS} && "$PANEFLEET" verdict pass`,
  });
  await fleet.init();
  for (const id of ['a', 'b']) await fleet.add(id);
  await fleet.ok('dispatch', 'a', 'b');
  await expect.poll(() => linesOf(fleet.staged('builders'))).toHaveLength(2);
  const [a, b] = linesOf(fleet.staged('builders'))
    .sort()
    .map((line) => line.split(' '));
  expect([a[1], b[1]].sort()).toEqual(['1', '2']);
  expect([a[0], a[2]]).toEqual(['a', a[3]]);
  expect(Math.abs(a[2] - b[2])).toBeGreaterThanOrEqual(10);

  await fleet.crash();
  await fleet.ok('respawn', 'a');
  await expect.poll(() => linesOf(fleet.staged('builders'))[2]).toBe(a.join(' '));
  fleet.open('go');
  await fleet.ok('run');
  expect((await fleet.status()).units.map(({ state }) => state)).toEqual(['merged', 'merged']);
  await expect.poll(() => databases(fleet)).toEqual([]);
  expect(fleet.ledger()).not.toContain('teardown');
});

test('a teardown follows a check that a crash cut off, a setup that failed, and a worktree deleted by hand', async () => {
  const first = (name, act) => `test -e "$STAGE/${name}" || { : >"$STAGE/${name}"; ${act}; }`;
  const fleet = makeFleet({
    config: {
      setup: [...withDatabase.setup, first('setup', 'echo Error: not yet; exit 1')],
      teardown: withDatabase.teardown,
      checks: [first('check', 'echo so far; sleep 3600')],
    },
  });
  await fleet.init();
  await fleet.add('a', 'build');
  await fleet.run('dispatch', 'a');
  await expect.poll(() => fleet.ledger()).toContain('not yet');
  await fleet.ok('dispatch', 'a');
  await fleet.marked('check');
  const logs = join(fleet.paths.run('test'), 'checks');
  await expect
    .poll(() => readdirSync(logs).map((log) => readFileSync(join(logs, log), 'utf8')))
    .toContain('so far\n');
  await fleet.crash();
  const { worktree } = await fleet.reaches('a', 'built');
  expect(databases(fleet)).toEqual(['1']);

  rmSync(worktree, { recursive: true });
  await fleet.crash();
  await expect.poll(() => databases(fleet)).toEqual([]);
});

test('a teardown that fails is told, stops no other line, and changes no result', async () => {
  const fleet = makeFleet({
    config: { checks: ['true'], teardown: ['echo in use; exit 4', ': >"$STAGE/next"'] },
  });
  await fleet.init();
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');
  await fleet.marked('next');
  expect(fleet.ledger()).toContain(
    'in slot 2, for a, the teardown `echo in use; exit 4` failed with status 4: in use',
  );
});
