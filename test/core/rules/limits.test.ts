import { expect, test } from 'vitest';
import { GO_ON, reminder } from '../../../src/core/reminder.ts';
import { desk } from '../desk.ts';

function building(options) {
  const fleet = desk(options);
  fleet.add('a');
  fleet.dispatch('a');
  return fleet;
}

test('an agent that ends its turn is reminded twice, then needs a person, and is never replaced', () => {
  const fleet = building();
  for (const _ of [1, 2, 3, 4]) {
    fleet.stall('a', 'idle');
    fleet.wait(1);
  }

  expect(fleet.typed).toEqual([reminder('builder'), reminder('builder')]);
  expect(fleet.needs()).toEqual(['stalled a']);
  expect([...fleet.run().live.keys()]).toEqual(['a.builder.1']);
});

test('a throttled agent is told to go on, ever less often, and that time does not count', () => {
  const fleet = building({ limits: { attemptMinutes: 10 } });
  fleet.wait(9);
  fleet.stall('a', 'throttled');
  for (let quarter = 0; quarter < 4 * 16; quarter++) fleet.wait(0.25);
  // After a quarter of a minute, then a half, 1, 2, 4 and 8 more.
  expect(fleet.typed).toEqual(Array(6).fill(GO_ON));

  fleet.stall('a', null);
  fleet.wait(0.5);
  expect(fleet.states()).toEqual({ a: 'building' });
  fleet.wait(0.5);
  expect(fleet.unit('a').park.why).toContain('limits.attemptMinutes');
});

test('an agent that has worked on since it was throttled is still told to go on after an error', () => {
  const fleet = building();
  fleet.stall('a', 'throttled');
  for (const _ of [1, 2, 3]) fleet.wait(5);
  fleet.stall('a', null);
  fleet.wait(10);
  fleet.typed.length = 0;
  fleet.stall('a', 'errored');
  for (const _ of [1, 2, 3, 4, 5]) fleet.wait(1);

  expect(fleet.typed).toEqual([GO_ON, GO_ON, GO_ON]);
});

test('an unanswered question parks with the unit, and a later run takes its answer', () => {
  const fleet = building();
  fleet.report('a', { kind: 'ask', question: 'Which port?' });
  fleet.wait(29);
  fleet.report('a', { kind: 'ask', question: 'Which port?' });
  expect(fleet.states()).toEqual({ a: 'building' });
  fleet.wait(1);
  expect(fleet.run().live.size).toBe(0);

  fleet.nextRun();
  expect(fleet.needs()).toEqual(['question a']);
  fleet.command('answer', { unit: 'a', text: '8080' });
  expect(fleet.unit('a')).toMatchObject({
    state: 'building',
    answers: [{ question: 'Which port?', answer: '8080' }],
  });
});

test('an unanswered dialog parks the unit, and is named', () => {
  const fleet = building();
  fleet.stall('a', 'dialog', 'Trust this folder?');
  fleet.wait(30);

  expect(fleet.unit('a').park.why).toContain('Trust this folder?');
});

test('a worker_done that waited for the supervisor counts, however long it was down', () => {
  const fleet = building();
  fleet.wait(600, { type: 'cap-read', cap: fleet.run().cap });
  fleet.done('a');

  expect(fleet.states()).toEqual({ a: 'verifying' });
});

test('time asleep counts for no limit', () => {
  const fleet = building();
  fleet.wait(600, { type: 'clock-jumped', ms: 600 * 60_000 });
  fleet.wait(119);
  expect(fleet.states()).toEqual({ a: 'building' });
  fleet.wait(1);
  expect(fleet.states()).toEqual({ a: 'parked' });
});

test('usage is a running total, unknown until told, and attemptUsd parks the unit with its question', () => {
  const fleet = building({ limits: { attemptUsd: 5 } });
  expect(fleet.run().usage).toEqual({ tokens: null, usd: null });
  for (const usd of [3, 3, 1]) fleet.report('a', { kind: 'usage', tokens: null, usd });
  expect(fleet.run().usage).toEqual({ tokens: null, usd: 3 });

  fleet.report('a', { kind: 'ask', question: 'Go on?' });
  fleet.report('a', { kind: 'usage', tokens: 10, usd: 5 });
  expect(fleet.unit('a').park).toMatchObject({
    why: expect.stringContaining('limits.attemptUsd'),
    questions: ['Go on?'],
  });
});

test('runUsd closes every pane, and starts no other', () => {
  const fleet = desk({ builders: 2, limits: { runUsd: 10 } });
  fleet.add('a b c');
  fleet.dispatch('a b c');
  for (const id of ['a', 'b']) fleet.report(id, { kind: 'usage', tokens: null, usd: 5 });

  expect(fleet.states()).toEqual({ a: 'parked', b: 'parked', c: 'held' });
  expect(fleet.unit('a').park.why).toContain('limits.runUsd');
});
