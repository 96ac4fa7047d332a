import { expect, test } from 'vitest';
import { unitDetail } from '../../src/core/view/detail.ts';
import { MOST_CRITERIA } from '../../src/core/words.ts';
import { AROUND } from '../simulation/promises/views.ts';
import { desk } from './desk.ts';

const numbered = (count) => Array.from({ length: count }, (_, place) => `It does ${place}`);

/** How often a claim or a criterion is looked at on the way from `add` to a view of the verified unit. */
function looksFor(count) {
  const fleet = desk();
  let looks = 0;
  const counted = (item) => new Proxy(item, { get: (...args) => ++looks && Reflect.get(...args) });
  fleet.add('api', { criteria: numbered(count) });
  fleet.add('docs');
  const { task } = fleet.unit('api');
  task.criteria = task.criteria.map(counted);
  const claim = ({ id }, place) =>
    place % 2 ? { id, status: 'delegated', to: 'docs' } : { id, status: 'met', evidence: 'seen' };
  fleet.dispatch('api');
  fleet.build('api', task.criteria.map(claim).map(counted));
  expect(unitDetail(fleet.run(), fleet.unit('api'), AROUND).criteria.at(-1).status).toBe('delegated');
  expect(fleet.unit('docs').task.criteria).toHaveLength(count / 2);
  return looks;
}

test('ten times the criteria are ten times the work', () => {
  expect(looksFor(2000) / looksFor(200)).toBeLessThan(11);
});

test('criteria are taken up to the limit, and more are refused', () => {
  const fleet = desk();
  fleet.add('most', { criteria: numbered(MOST_CRITERIA) });

  expect(fleet.unit('most').task.criteria.at(-1).id).toBe(`C${MOST_CRITERIA}`);
  expect(() => fleet.add('more', { criteria: numbered(MOST_CRITERIA + 1) })).toThrow(/the limit is 10000/);
});
