import { expect, test } from 'vitest';
import { desk } from '../desk.ts';

function flying(options) {
  const fleet = desk(options);
  fleet.add('a');
  fleet.autopilot();
  return fleet;
}

function failRound(fleet) {
  fleet.build('a');
  fleet.review('a', false);
}

test('a unit parks after its last failed round, and a grant buys exactly one more', () => {
  const fleet = flying({ reviewers: ['critic'], limits: { rounds: 2 } });
  failRound(fleet);
  expect(fleet.unit('a')).toMatchObject({ state: 'building', findings: ['critic: too slow'] });
  failRound(fleet);
  expect(fleet.unit('a').park).toMatchObject({ class: 'needs-human', spent: 'rounds' });

  fleet.command('grant', { unit: 'a', why: 'nearly there' });
  expect(fleet.ledger).toContain('grant of one more round by ada: nearly there');
  expect(fleet.states()).toEqual({ a: 'building' });
  failRound(fleet);
  expect(fleet.needs()).toEqual(['budget a']);
});

test('neither unpark, an answer, a new park nor a new run gets round a spent budget', () => {
  const fleet = flying({ reviewers: ['critic'], limits: { rounds: 1 } });
  failRound(fleet);
  const unpark = () => fleet.command('unpark', { unit: 'a' });

  expect(unpark).toThrow('panefleet grant a');
  expect(() => fleet.command('answer', { unit: 'a', text: 'go on' })).toThrow('panefleet grant a');
  fleet.command('park', { unit: 'a', class: 'out-of-scope', why: 'later' });
  expect(unpark).toThrow('panefleet grant a');
  fleet.nextRun();
  expect(unpark).toThrow('panefleet grant a');
});

test('failed verifications spend attempts, and no round', () => {
  const fleet = flying({ limits: { attempts: 2 } });
  for (const _ of [1, 2]) {
    fleet.done('a');
    fleet.verify('a', { kind: 'failed', findings: ['red'] });
  }

  expect(fleet.unit('a')).toMatchObject({ park: { spent: 'failures' }, spent: { failures: 2, rounds: 0 } });
});

test('a check that shows nothing goes to a person, and no builder is paid', () => {
  const fleet = flying();
  fleet.done('a');
  fleet.verify('a', { kind: 'inconclusive', why: 'it timed out' });

  expect(fleet.unit('a')).toMatchObject({ state: 'parked', spent: { failures: 0 }, attempts: { length: 1 } });
});

test('a moved branch voids verdicts and spends no round, and the third move parks the unit', () => {
  const fleet = flying({ reviewers: ['critic', 'other'] });
  const move = (digit) =>
    fleet.feed({ type: 'branch-moved', unit: 'a', pinned: fleet.unit('a').head.sha, head: digit.repeat(40) });
  fleet.build('a');
  fleet.review('a', true);

  move('1');
  expect(fleet.unit('a')).toMatchObject({ state: 'verifying', rounds: 0, verdicts: [{ void: true }] });
  move('2');
  expect(fleet.states()).toEqual({ a: 'verifying' });
  move('3');
  expect(fleet.unit('a').park.spent).toBe('drifts');
});

test('a verdict of an interrupted round does not outlive a rebuild, even to the same SHA', () => {
  const fleet = flying({ reviewers: ['critic', 'other'] });
  fleet.build('a');
  fleet.review('a', true);
  fleet.command('close', { unit: 'a' });
  fleet.command('respawn', { unit: 'a' });
  fleet.done('a', [], fleet.unit('a').head.sha);
  fleet.verify('a');

  expect([...fleet.run().live.values()].map(({ agent }) => agent)).toEqual(['critic', 'other']);
});

test('reject sends back work that could not be judged, and lifts no other park', () => {
  const fleet = flying();
  const reject = () => fleet.command('reject', { unit: 'a', findings: ['it hangs'] });
  fleet.done('a');
  fleet.verify('a', { kind: 'inconclusive', why: 'it timed out' });
  reject();
  expect(fleet.states()).toEqual({ a: 'building' });

  fleet.done('a');
  fleet.command('park', { unit: 'a', class: 'duplicate', why: 'see b' });
  expect(reject).toThrow('a is parked');
});
