import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { killServer } from '../../../src/panes/server.ts';
import { makeFleet, scripted } from '../../support/fleet.ts';
import { scratch } from '../../support/repo.ts';

function makeUser(config) {
  const [home, stage] = [scratch(), scratch()];
  mkdirSync(join(home, '.config/panefleet'), { recursive: true });
  const save = (next) => writeFileSync(join(home, '.config/panefleet/config.json'), JSON.stringify(next));
  save(config);
  return { save, fleet: (options = {}) => makeFleet({ ...options, stage, env: { HOME: home } }) };
}

test('fleets that race for panes never pass maxPanes, and all get their turn', async () => {
  const user = makeUser({ maxPanes: 2 });
  const fleets = [user.fleet(), user.fleet(), user.fleet()];
  const units = (place) => [1, 2, 3].map((n) => `r${place}-${n}`);
  fleets[0].script({ builder: 'gate go; build' });
  await Promise.all(
    fleets.map(async (fleet, place) => {
      for (const id of units(place)) await fleet.add(id);
    }),
  );
  const replies = await Promise.all(fleets.map((fleet, place) => fleet.run('dispatch', ...units(place))));
  for (const { status, stdout, stderr } of replies)
    expect([status, stdout + stderr]).toEqual([3, expect.stringContaining('maxPanes')]);
  await expect.poll(() => fleets[0].peakLivePanes()).toBe(2);

  fleets[0].open('go');
  for (const [place, fleet] of fleets.entries())
    for (const id of units(place)) await fleet.reaches(id, 'built');
  expect(fleets[0].peakLivePanes()).toBe(2);
});

test('panes count while their supervisor is frozen, and no longer once their tmux has gone', async () => {
  const user = makeUser({});
  const [first, second] = [user.fleet(), user.fleet()];
  await first.add('a');
  await first.ok('dispatch', 'a');
  const { supervisorPid } = (await first.status()).run;
  process.kill(supervisorPid, 'SIGSTOP');
  try {
    user.save({ maxPanes: 2 });
    await second.add('b');
    await second.ok('dispatch', 'b');
    await second.add('c');
    expect((await second.run('dispatch', 'c')).status).toBe(3);
  } finally {
    process.kill(supervisorPid, 'SIGCONT');
  }
  await killServer(first.paths.tmuxSocket);
  await second.reaches('c', 'building');
});

test("a user's save applies beside a panefleet.json that git wrote, and accepts no worker's change", async () => {
  const user = makeUser({ agents: { mine: scripted('mine') } });
  const fleet = user.fleet({ config: { checks: ['true'] } });
  fleet.repo.git('add', 'panefleet.json');
  fleet.repo.git('commit', '-m', 'Configure the fleet');
  fleet.repo.git('checkout', 'HEAD~');
  fleet.repo.git('checkout', '-');
  await fleet.init();
  user.save({ agents: { mine: scripted('mine') }, protect: ['LICENSE'], limits: { rounds: 7 } });
  await fleet.add('a', undefined, '--agent', 'mine');
  await fleet.ok('dispatch', 'a');
  expect(fleet.ledger()).toContain('"rounds": 7');
  expect((await fleet.status()).run.configChange).toBeNull();

  fleet.configure({ checks: [] });
  await fleet.ok('close', 'a');
  await fleet.reaches('a', 'stopped');
  user.save({ agents: { mine: scripted('mine') }, protect: ['LICENSE'], limits: { rounds: 8 } });
  await fleet.add('b');
  expect(fleet.ledger()).toContain('"rounds": 8');
  expect((await fleet.status()).run.configChange.diff).toContain('+ "checks": []');
});
