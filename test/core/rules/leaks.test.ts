import { expect, test } from 'vitest';
import { desk } from '../desk.ts';

test('what a head was refused for can be let through in the next run, beside what was before', () => {
  const fleet = desk();
  const refuse = (leak) => fleet.verify('a', { kind: 'failed', findings: ['a secret'], leaks: [leak] });
  fleet.add('a');
  fleet.dispatch('a');
  fleet.done('a');
  refuse('first');
  fleet.command('allow-leaks', { unit: 'a' });
  refuse('second');

  fleet.nextRun();
  expect(fleet.unit('a').leaks.allowed).toEqual(['first']);
  fleet.command('allow-leaks', { unit: 'a' });

  expect(fleet.unit('a')).toMatchObject({ state: 'verifying', leaks: { allowed: ['first', 'second'] } });
});
