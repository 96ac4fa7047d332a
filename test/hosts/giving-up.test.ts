import { expect, test } from 'vitest';
import { makeFleetWithHosts } from './support/fleet.ts';

test('a person sees a host go, gives it up from the inbox, and finds its work when it is back', async () => {
  const fleet = await makeFleetWithHosts({
    ssh: { big: { panes: 2 }, small: { panes: 1 } },
    config: { hosts: { local: { panes: 0 } }, limits: { unreachableMinutes: 0.02 } },
  });
  const { big } = fleet.hosts;
  await fleet.init();
  fleet.script({
    'one.builder.1': 'echo draft >draft.txt; mark one; stay',
    'one.builder.2': 'mark again; stay',
  });
  const states = async () => (await fleet.status()).hosts.map(({ state }) => state);
  await expect.poll(states).toEqual(['up', 'up', 'up']);
  expect(await fleet.run('add', 'one', '--prompt', 'Write', '--host', 'bug')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Choose among big, small, local'),
  });
  await fleet.ok('do', 'Write a draft', '--id', 'one', '--host', 'big');
  await fleet.marked('one');
  const screen = fleet.openDashboard();
  await screen.shows('big 1/2', 'small 0/1', 'local 0/0');
  await screen.shows('builder 1 on big');

  big.relay.cut();
  await expect.poll(async () => (await fleet.status()).attention).toMatchObject([{ kind: 'unreachable' }]);
  expect(await fleet.ok('status')).toContain('panefleet give-up --host big');
  await screen.shows('big 1/2 unreachable');
  await screen.shows('Needs you: 1');
  await screen.press('Tab').shows('Z', 'gives it up');
  await screen.press('Z').shows('Give up all that is on big?');
  await screen.press('y').hides('Give up all that is on big?');
  expect((await fleet.reaches('one', 'held')).note).toContain('it is pinned to big, which is unreachable');
  await screen.shows('held');

  await fleet.ok('edit', 'one', '--host', 'any');
  await fleet.marked('again');
  expect(fleet.ranOn('one', 'builder', 2)).toBe('small');

  big.relay.heal();
  const ref = 'refs/panefleet/salvage/test/one.builder.1';
  await expect.poll(() => fleet.ledger()).toContain(`its work is saved as ${ref}`);
  expect(fleet.repo.git('show', `${ref}:draft.txt`)).toBe('draft');
  await screen.shows('big 0/2', 'small 1/1');
});
