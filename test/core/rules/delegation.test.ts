import { expect, test } from 'vitest';
import { desk } from '../desk.ts';

const to = (unit) => [{ id: 'C1', status: 'delegated', to: unit }];

function delegating() {
  const fleet = desk();
  fleet.add('a', { criteria: ['it is documented'] });
  fleet.add('b c');
  fleet.dispatch('a');
  return fleet;
}

test('a delegated criterion becomes one of the other unit, once, however often a repair repeats it', () => {
  const fleet = delegating();
  fleet.done('a', to('b'));
  fleet.command('respawn', { unit: 'a' });
  fleet.dispatch('b');
  fleet.done('a', to('b'));

  expect(fleet.states().a).toBe('verifying');
  expect(fleet.unit('b').task.criteria).toEqual([
    { id: 'C1', text: 'it is documented', from: { unit: 'a', id: 'C1' } },
  ]);
});

test.each([
  ['nobody', 'there is no such unit'],
  ['a', 'that is this unit'],
  ['b', 'it is building, and past taking it'],
])('a delegation to %s is refused: %s', (taker, why) => {
  const fleet = delegating();
  fleet.dispatch('b');
  fleet.done('a', to(taker));

  expect(fleet.unit('a')).toMatchObject({ state: 'rejected', findings: [expect.stringContaining(why)] });
});

test('a unit that took a debt while its conversation waited to be reopened is not put back as done', () => {
  const fleet = desk({ builders: 1 });
  fleet.add('a', { criteria: ['it is documented'] });
  fleet.add('b');
  fleet.dispatch('b');
  fleet.report('b', { kind: 'hook', reason: 'launch', conversation: 'talk' });
  fleet.build('b');
  fleet.dispatch('a');
  fleet.command('reopen', { unit: 'b' });
  fleet.done('a', to('b'));
  fleet.command('close', { unit: 'b' });

  expect(fleet.unit('b')).toMatchObject({
    state: 'rejected',
    findings: [expect.stringContaining('C1 is neither met nor delegated')],
  });
});

test('a debt cannot go round in a circle', () => {
  const fleet = delegating();
  fleet.done('a', to('b'));
  fleet.verify('a', { kind: 'failed', findings: ['red'] });
  fleet.dispatch('b');
  fleet.done('b', to('c'));
  fleet.dispatch('c');
  fleet.done('c', to('a'));

  expect(fleet.unit('c').findings).toEqual([expect.stringContaining('that is where it came from')]);
});

test('a debt outlives an edit and its run, and its unit cannot be dropped', () => {
  const fleet = delegating();
  fleet.build('a', to('b'));
  fleet.merge('a');
  fleet.command('edit', { unit: 'b', task: { prompt: 'new', title: 'new', listed: ['it is fast'] } });
  fleet.nextRun();

  expect(fleet.unit('b').task.criteria.map(({ text }) => text)).toEqual(['it is fast', 'it is documented']);
  expect(() => fleet.command('drop', { unit: 'b' })).toThrow('a debt is never dropped');
});
