import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleetWithHosts } from './support/fleet.ts';

const ELSEWHERE = { state: 'unreachable', why: expect.stringContaining('leads to another machine') };
const hostOf = async (fleet, name = 'box') => (await fleet.status()).hosts.find((host) => host.name === name);

/** A fleet whose unit `one` is at work on the host `box`. The other hosts exist, and are not in its config. */
async function atWork(hosts) {
  const fleet = await makeFleetWithHosts(hosts);
  fleet.configure({ hosts: { other: undefined, local: { panes: 0 } } });
  fleet.script({ 'one.builder.1': 'mark one; gate finish; build', 'one.builder.2': 'mark again; stay' });
  await fleet.init();
  await fleet.ok('do', 'Write', '--id', 'one');
  await fleet.marked('one');
  return fleet;
}

async function reachBy(fleet, way) {
  const saved = JSON.parse(readFileSync(join(fleet.repo.dir, 'panefleet.json'), 'utf8'));
  saved.hosts.box = { panes: 1, ...way };
  fleet.repo.write({ 'panefleet.json': JSON.stringify(saved) });
  await fleet.ok('trust');
}

async function staysHeld(fleet) {
  await expect.poll(() => hostOf(fleet)).toMatchObject(ELSEWHERE);
  await fleet.crash();
  await expect.poll(() => hostOf(fleet)).toMatchObject(ELSEWHERE);
  expect((await fleet.pane('one')).activity).toBe('unreachable');
}

async function finishes(fleet) {
  fleet.open('finish');
  await fleet.reaches('one', 'built');
  expect(fleet.ledger()).not.toMatch(/was lost|is gone|lost its job/);
}

const ONE = { panes: 1 };
const SSH = { ssh: 'other' };
const NOMAD = { nomad: { cpu: 500, memory: 512 } };

test.each([
  ['ssh to nomad', { ssh: { box: ONE }, nomad: { other: ONE } }, { ssh: 'box' }, NOMAD, 'node'],
  ['nomad to ssh', { nomad: { box: ONE }, ssh: { other: ONE } }, NOMAD, SSH, 'other'],
])('panes are not lost when their host is switched from %s', async (_, hosts, first, second, machine) => {
  const fleet = await atWork(hosts);
  await reachBy(fleet, second);
  await staysHeld(fleet);
  await reachBy(fleet, first);
  await finishes(fleet);

  // With no pane left, the name is free to move.
  await reachBy(fleet, second);
  await fleet.add('two', 'mark two; stay');
  await fleet.ok('dispatch', 'two');
  await fleet.marked('two');
  expect(fleet.ranOn('two')).toBe(machine);
});

test("panes are not lost when their host's alias is pointed at another machine", async () => {
  const fleet = await atWork({ ssh: { box: ONE, other: ONE } });
  const { box, other } = fleet.hosts;
  const alias = readFileSync(box.configFile, 'utf8');
  writeFileSync(box.configFile, readFileSync(other.configFile, 'utf8').replace('Host other', 'Host box'));
  box.relay.cut();
  await staysHeld(fleet);

  writeFileSync(box.configFile, alias);
  box.relay.heal();
  await finishes(fleet);
});

test('the panes of a folder that was deleted are closed with no word from a person', async () => {
  const fleet = await atWork({ ssh: { box: ONE } });
  const { box } = fleet.hosts;
  box.relay.cut();
  await expect.poll(() => hostOf(fleet)).toMatchObject({ state: 'unreachable' });
  rmSync(join(box.home, 'panefleet-hosts'), { recursive: true, maxRetries: 5 });
  await expect.poll(box.processes).toEqual([]);
  box.relay.heal();
  await expect.poll(fleet.ledger).toMatch(/builder (was lost|is gone)/);
  expect(await hostOf(fleet)).toMatchObject({ state: 'up' });
  expect(fleet.ledger()).not.toContain('another machine');
});

test('a host that was reinstalled takes work again once its panes are given up', async () => {
  const fleet = await atWork({ ssh: { box: ONE, other: ONE } });
  const { box, other } = fleet.hosts;
  // Machines here share a kernel, so one with another name and an empty home plays the new system.
  writeFileSync(box.configFile, readFileSync(other.configFile, 'utf8').replace('Host other', 'Host box'));
  await box.kill();
  await expect.poll(() => hostOf(fleet)).toMatchObject(ELSEWHERE);

  await fleet.ok('give-up', '--host', 'box');
  await fleet.marked('again');
  expect(fleet.ranOn('one', 'builder', 2)).toBe('other');
  expect(fleet.ledger()).toContain('one.builder.1 was given up on an earlier machine');
});
