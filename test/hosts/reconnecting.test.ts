import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeFleetWithHosts } from './support/fleet.ts';
import { makeLink } from './support/link.ts';

const ONLY_THERE = { hosts: { local: { panes: 0 } } };
const hostOf = async (fleet) => (await fleet.status()).hosts[0];

test('panes are not lost when the ssh of their host is pointed at another machine', async () => {
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 1 }, other: { panes: 1 } } });

  const pointAt = async (ssh) => {
    const saved = JSON.parse(readFileSync(join(fleet.repo.dir, 'panefleet.json'), 'utf8'));
    saved.hosts.box.ssh = ssh;
    fleet.repo.write({ 'panefleet.json': JSON.stringify(saved) });
    await fleet.ok('trust');
    await expect.poll(async () => (await hostOf(fleet)).state).not.toBe('connecting');
  };

  fleet.configure({ hosts: { other: undefined, local: { panes: 0 } } });
  await fleet.init();
  await fleet.add('one', 'mark one; gate finish; build');
  await fleet.ok('dispatch', 'one');
  await fleet.marked('one');

  await pointAt('other');
  expect(await hostOf(fleet)).toMatchObject({
    state: 'unreachable',
    why: expect.stringContaining('leads to another machine'),
  });
  await fleet.crash();
  await expect.poll(async () => (await hostOf(fleet)).why).toContain('leads to another machine');
  expect((await fleet.pane('one')).activity).toBe('unreachable');

  // Another way to the same machine will do.
  await pointAt(fleet.hosts.box.ssh);
  fleet.open('finish');
  await fleet.reaches('one', 'built');
  expect(fleet.ranOn('one')).toBe('box');

  // With no pane left, the name is free to move.
  await pointAt('other');
  await fleet.add('two', 'mark two; stay');
  await fleet.ok('dispatch', 'two');
  await fleet.marked('two');
  expect(fleet.ranOn('two')).toBe('other');
});

test('plan waits for a host that is still connecting', async () => {
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 1 } }, config: ONLY_THERE });
  const { relay } = fleet.hosts.box;
  fleet.script({ 'goal.planner': 'stay' });
  relay.freeze();
  await fleet.init();
  const planning = fleet.run('plan', 'Tidy up', '--id', 'goal');
  await fleet.reaches('goal', 'planning');
  relay.heal();
  expect(await planning).toMatchObject({ status: 0, stdout: expect.stringContaining('started on box') });
});

test('just after a restart, words wait for the first try of the link, and say how that went', async () => {
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 1 } }, config: ONLY_THERE });
  const { relay } = fleet.hosts.box;
  await fleet.init();
  await fleet.add('one', 'mark one; while read -r line; do echo "got $line"; done');
  await fleet.ok('dispatch', 'one');
  await fleet.marked('one');

  relay.latency(300);
  await fleet.crash();
  expect(await fleet.ok('reply', 'one', 'hello')).toContain('Delivered to one');

  relay.cut();
  await fleet.crash();
  expect(await fleet.run('send', 'one', 'again')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Not sent to one: the host box is unreachable'),
  });
});

test("a link does not share an earlier link's connection, and others share the new one", async () => {
  const { connect, host, ssh } = await makeLink();
  const earlier = connect();
  await earlier.becomes({ is: 'up' });
  host.relay.freeze();
  const later = connect();
  await expect.poll(host.relay.accepted).toBe(2);
  // It has not had to wait for the earlier one to give up.
  expect(earlier.workplace.link().is).toBe('up');

  await earlier.workplace.disconnect();
  host.relay.heal();
  await later.becomes({ is: 'up' });
  const [program, ...args] = ssh.argv(['true']);
  await execa(program, args);
  expect(host.relay.accepted()).toBe(2);
});

test("doctor uses a run's connection after a restart too", async () => {
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 1 } } });
  const isUp = () => expect.poll(async () => (await hostOf(fleet)).state).toBe('up');
  await fleet.init();
  await isUp();
  await fleet.crash();
  await isUp();
  const before = fleet.hosts.box.relay.accepted();
  expect((await fleet.run('doctor')).stdout).toContain('host box, Node');
  expect(fleet.hosts.box.relay.accepted()).toBe(before);
});
