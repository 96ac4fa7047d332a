import { expect, test } from 'vitest';
import { effectsDue } from '../../../src/core/effects.ts';
import { desk } from '../desk.ts';

const sized = (size) => ({ kind: 'triaged', size, fix: false, criteria: ['it works'], evidence: '' });

test('held units start in the order asked, and a lowered cap closes nothing', () => {
  const fleet = desk({ builders: 2 });
  fleet.add('a b c d');
  fleet.dispatch('a b d c');
  fleet.feed({ type: 'cap-read', cap: { builders: 1, reviewers: 1, total: null } });
  fleet.done('a');
  expect(fleet.states()).toEqual({ a: 'verifying', b: 'building', c: 'held', d: 'held' });
  fleet.done('b');
  expect(fleet.states()).toMatchObject({ c: 'held', d: 'building' });
});

test('no new unit begins while twice the cap wait for checks, but a repair does', () => {
  const fleet = desk({ builders: 1 });
  fleet.add('a b c');
  fleet.autopilot();
  fleet.done('a');
  fleet.done('b');
  expect(fleet.states()).toEqual({ a: 'verifying', b: 'verifying', c: 'queued' });

  fleet.verify('a', { kind: 'failed', findings: ['red'] });
  expect(fleet.states()).toEqual({ a: 'building', b: 'verifying', c: 'queued' });
});

test('checks queue in order of arrival under parallelChecks', () => {
  const fleet = desk({ limits: { parallelChecks: 2 } });
  fleet.add('a b c');
  fleet.dispatch('a b c');
  for (const id of ['c', 'a', 'b']) fleet.done(id);

  expect(effectsDue(fleet.run()).map(({ lane }) => lane)).toEqual(['verify c', 'verify a']);
});

test('autopilot looks at BASE first, and starts no one on a red one', () => {
  const fleet = desk({ checks: 'tests' });
  fleet.add('a');
  fleet.autopilot();
  expect(effectsDue(fleet.run())).toMatchObject([{ type: 'check-base' }]);
  fleet.feed({ type: 'base-checked', sha: fleet.run().baseSha, checks: 'tests', red: 'two tests fail' });
  expect([fleet.states(), fleet.needs()]).toEqual([{ a: 'queued' }, ['incident run']]);

  fleet.autopilot();
  fleet.feed({ type: 'base-checked', sha: fleet.run().baseSha, checks: 'tests', red: null });
  expect(fleet.states()).toEqual({ a: 'building' });
});

test('nothing is built before the triage freeze, and a later unit joins the next', () => {
  const fleet = desk({ triage: true });
  const freezes = () => fleet.ledger.filter((line) => line.startsWith('TRIAGE FREEZE'));
  fleet.add('a b');
  fleet.autopilot();
  fleet.report('a', sized('S'));
  expect(fleet.states()).toEqual({ a: 'queued', b: 'triaging' });
  fleet.report('b', { kind: 'park', class: 'refuted', why: 'it does not happen' });
  expect(fleet.unit('a')).toMatchObject({
    state: 'building',
    task: { criteria: [{ id: 'C1', text: 'it works' }] },
  });

  fleet.add('c');
  fleet.report('c', sized('L'));
  expect(freezes()).toEqual([
    'TRIAGE FREEZE: build a (S); parked b (refuted)',
    'TRIAGE FREEZE: build c (L); parked none',
  ]);
});

test('resume goes on with triage, and builds nothing that was only to be triaged', () => {
  const fleet = desk({ reviewerSlots: 1 });
  fleet.add('a b c');
  fleet.command('triage', { units: [] });
  fleet.report('a', sized('S'), { closes: false });
  fleet.command('stop');
  fleet.command('resume');

  expect(fleet.states()).toEqual({ a: 'queued', b: 'triaging', c: 'triaging' });
});

test('a unit waits for the merge of what it comes after, and parks for as long as that is parked', () => {
  const fleet = desk();
  fleet.add('a');
  fleet.add('b', { after: ['a'] });
  fleet.dispatch('a b');
  fleet.build('a');
  expect(fleet.states()).toEqual({ a: 'built', b: 'held' });

  fleet.command('park', { unit: 'a', class: 'needs-human', why: 'unsure' });
  expect(fleet.unit('b').park.why).toContain('it comes after a, which is parked');
  fleet.command('unpark', { unit: 'a' });
  expect(fleet.states()).toEqual({ a: 'built', b: 'held' });
  fleet.merge('a');
  expect(fleet.states()).toEqual({ a: 'merged', b: 'building' });
});

test('the outcome comes when every unit has ended, and goes with new work or an unpark', () => {
  const fleet = desk();
  const outcomes = [];
  const after = (act) => {
    act();
    outcomes.push(fleet.run().outcome);
  };
  fleet.add('a');
  fleet.dispatch('a');
  after(() => fleet.build('a'));
  after(() => fleet.merge('a'));
  after(() => fleet.add('b'));
  after(() => fleet.command('park', { unit: 'b', class: 'duplicate', why: 'see a' }));
  after(() => fleet.command('unpark', { unit: 'b' }));

  expect(outcomes).toEqual([null, 'DRY', null, 'DRY-WITH-PARKED', null]);
});
