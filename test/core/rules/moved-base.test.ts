import { expect, test } from 'vitest';
import { effectsDue } from '../../../src/core/effects.ts';
import { desk } from '../desk.ts';

const ELSEWHERE = 'e'.repeat(40);

function merged() {
  const fleet = desk();
  fleet.add('a b');
  fleet.dispatch('a b');
  fleet.build('a');
  fleet.merge('a');
  fleet.build('b');
  const expected = fleet.run().baseSha;
  const moveBase = (head, lacks = []) => fleet.feed({ type: 'base-moved', expected, head, lacks });
  return { fleet, expected, moveBase };
}

test('BASE moving from outside holds merges until a person accepts it', () => {
  const { fleet, moveBase } = merged();
  moveBase(ELSEWHERE);
  fleet.command('approve', { unit: 'b', sha: fleet.unit('b').head.sha });
  fleet.command('merge', { unit: 'b' });
  expect(effectsDue(fleet.run())).toEqual([]);

  fleet.command('ack');
  expect(effectsDue(fleet.run())).toMatchObject([
    { type: 'try-merge', entries: [{ unit: 'b' }], onto: ELSEWHERE },
  ]);
});

test('a unit that BASE lost is verified again, and is merged as before once BASE is put back', () => {
  const { fleet, expected, moveBase } = merged();
  const { mergeCommit, evidence, reviewedSha } = fleet.unit('a');
  moveBase(ELSEWHERE, ['a']);
  expect(fleet.unit('a')).toMatchObject({ state: 'verifying', mergeCommit: null });

  moveBase(expected);
  expect(fleet.unit('a')).toMatchObject({ state: 'merged', mergeCommit, evidence, reviewedSha });
});

test('a code-closed park carries over, as merged only where the new BASE has it', () => {
  const carried = (lacks) => {
    const { fleet } = merged();
    fleet.command('park', { unit: 'a', class: 'code-closed', why: 'it needs a device' });
    fleet.nextRun(lacks);
    return fleet.unit('a');
  };

  expect(carried([])).toMatchObject({ mergeCommit: expect.any(String), park: { from: 'merged' } });
  expect(carried(['a'])).toMatchObject({
    mergeCommit: null,
    park: { class: 'code-closed', from: 'verifying' },
  });
});
