import { expect, test } from 'vitest';
import { desk } from '../desk.ts';

test('without autopilot, a dead builder leaves its unit stopped, with its status and last lines', () => {
  const fleet = desk();
  fleet.add('a');
  fleet.dispatch('a');
  fleet.die('a', 'out of memory');

  expect(fleet.states()).toEqual({ a: 'stopped' });
  expect(fleet.ledger.at(-1)).toMatch(/status 1.*out of memory/);
});

test('autopilot tries at most `attempts` times, and a respawn by hand spends none of them', () => {
  const fleet = desk();
  fleet.add('a');
  fleet.autopilot();
  fleet.command('respawn', { unit: 'a' });
  for (const error of ['one', 'two', 'three']) fleet.die('a', error);
  expect(fleet.states()).toEqual({ a: 'building' });

  fleet.die('a', 'four');
  expect(fleet.unit('a').park.why).toContain('3 workers died');
});

test('the same error twice running parks the unit, though its times differ', () => {
  const fleet = desk();
  fleet.add('a');
  fleet.autopilot();
  fleet.die('a', '09:01:12 no such model');
  fleet.die('a', '09:03:40 no such model');

  expect(fleet.unit('a').park.why).toMatch(/the same error twice.*no such model/);
});

test('the same error on two units pauses the agent and spares the backlog, until a person says run', () => {
  const fleet = desk({ builders: 2 });
  fleet.add('a b c');
  fleet.autopilot();
  fleet.die('a', 'please log in');
  fleet.die('b', 'please log in');
  fleet.die('a', 'please log in');

  expect(fleet.states()).toEqual({ a: 'stopped', b: 'stopped', c: 'queued' });
  expect(fleet.needs()).toEqual(['incident run']);
  fleet.autopilot();
  expect(fleet.states()).toEqual({ a: 'building', b: 'building', c: 'queued' });
});

test('an expired login is found with a cap of one too, before the backlog is spent', () => {
  const fleet = desk({ builders: 1 });
  fleet.add('a b c');
  fleet.autopilot();
  while (fleet.run().live.size > 0) fleet.die([...fleet.run().live.values()][0].unit, 'please log in');

  expect(fleet.needs()).toContain('incident run');
  expect(fleet.states().c).toBe('queued');
});

test('what a person closed stays stopped, even if its builder had just died', () => {
  const fleet = desk();
  fleet.add('a b');
  fleet.autopilot();
  fleet.command('close', { unit: 'a' });
  fleet.die('b', 'gone', { closes: false });
  fleet.command('close', { unit: 'b' });

  expect(fleet.states()).toEqual({ a: 'stopped', b: 'stopped' });
});

test('a reviewer that dies is started again, with no autopilot', () => {
  const fleet = desk({ reviewers: ['critic'] });
  fleet.add('a');
  fleet.dispatch('a');
  fleet.build('a');
  fleet.command('review', { unit: 'a' });
  fleet.die('a', 'gone');

  expect([...fleet.run().live.keys()]).toEqual(['a.reviewer.2']);
});
