import { expect, test } from 'vitest';
import { effectsDue } from '../../../src/core/effects.ts';
import { hoursOf } from '../../../src/core/queue/hours.ts';
import { desk } from '../desk.ts';

const RED = { kind: 'failed', findings: ['red'] };
const due = (fleet, wanted) => effectsDue(fleet.run()).filter(({ type }) => type === wanted);
const batches = (fleet) =>
  due(fleet, 'try-merge').map(({ entries }) => entries.map(({ unit }) => unit).join(''));
const verifying = (fleet) => due(fleet, 'verify').map(({ unit }) => unit);
const approve = (fleet, unit) => fleet.command('approve', { unit, sha: fleet.unit(unit).head.sha });

/** Units that are built. Those that are then `merged` wait together. */
function built(ids, options = {}) {
  const fleet = desk({ builders: 20, ...options });
  fleet.add(ids);
  fleet.dispatch(ids);
  for (const id of ids.split(' ')) fleet.build(id);
  function merged(some) {
    fleet.run().baseCheckedOut = '/checkout';
    for (const unit of some) {
      approve(fleet, unit);
      fleet.command('merge', { unit });
    }
    fleet.feed({ type: 'base-released' });
  }
  return { ...fleet, merged };
}

test('halving finds the culprit of eight in four more runs, and the batch shrinks and grows again', () => {
  const fleet = built('a b c d e f g h i');
  fleet.merged('abcdefghi');
  const runs = [];
  for (let [batch] = batches(fleet); batch; [batch] = batches(fleet)) {
    runs.push(`${batch}/${fleet.run().queue.size}`);
    fleet.check(batch.includes('f') ? RED : undefined);
    fleet.land();
  }

  expect(runs).toEqual(['abcdefgh/8', 'abcd/8', 'ef/9', 'e/9', 'f/10', 'ghi/5']);
  expect([...fleet.run().units.values()].filter(({ spent }) => spent.failures > 0)).toMatchObject([
    { id: 'f' },
  ]);
  expect(fleet.run().queue.size).toBe(6);
});

test('a batch that is checked ahead neither lands before the one it stands on, nor pays for it', () => {
  const fleet = built('a b c d', { limits: { parallelChecks: 2 } });
  const merge = (unit) => [approve(fleet, unit), fleet.command('merge', { unit })];
  for (const unit of 'ab') merge(unit);
  fleet.check(RED, 1);
  fleet.check(RED);
  expect([fleet.states(), batches(fleet)]).toMatchObject([{ a: 'rejected', b: 'merging' }, ['b']]);

  merge('c');
  fleet.check(undefined, 1);
  expect(due(fleet, 'land')).toEqual([]);
  fleet.check();
  fleet.land();
  fleet.land();
  expect(fleet.states()).toMatchObject({ b: 'merged', c: 'merged' });
});

test('what others wait for is built and verified first, and calls off no check that has begun', () => {
  const fleet = desk({ builders: 3 });
  fleet.add('a b c root');
  fleet.add('leaf', { after: ['root'] });
  fleet.autopilot();
  expect(fleet.states()).toMatchObject({ root: 'building', c: 'queued' });

  for (const id of ['a', 'b', 'root']) fleet.done(id);
  expect(verifying(fleet)).toEqual(['a']);
  fleet.verify('a');
  expect(verifying(fleet)).toEqual(['root']);
  approve(fleet, 'a');
  fleet.verify('root');
  expect([verifying(fleet), batches(fleet)]).toEqual([['b'], []]);
  fleet.done('c');
  fleet.verify('b');
  expect([verifying(fleet), batches(fleet)]).toEqual([[], ['a']]);
});

test('a unit stops giving way to one that fails or waits for a person', () => {
  const clashesOf = (_, id) => ({ units: id === 'b' ? [{ unit: 'a', files: ['log'] }] : [] });
  for (const setBack of [
    (fleet) => fleet.review('a', false),
    (fleet) => fleet.command('close', { unit: 'a' }),
  ]) {
    const fleet = desk({ reviewers: ['critic'], clashesOf });
    fleet.add('a b');
    fleet.autopilot();
    fleet.build('a');
    fleet.done('b');
    expect(verifying(fleet)).toEqual([]);
    setBack(fleet);
    expect(verifying(fleet)).toEqual(['b']);
  }
});

test('the hours name what holds the run up, though the backlog waits longest for builders', () => {
  const fleet = desk({ builders: 2 });
  fleet.add('a b c d e f g h');
  fleet.add('z', { after: ['a'] });
  fleet.autopilot();
  fleet.wait(1);
  for (const id of ['a', 'b', 'c', 'd', 'e']) fleet.done(id);
  fleet.wait(10);

  const { stages, advice } = hoursOf(fleet.run(), 1_000_000 + 11 * 60_000);
  expect(Object.fromEntries(stages.map(({ stage, ms }) => [stage, ms / 60_000]))).toEqual({
    dependency: 11,
    'builder-slot': 6 + 30,
    building: 2,
    'check-slot': 40,
    verifying: 10,
  });
  expect(advice).toMatchObject({ setting: 'limits.parallelChecks', text: expect.stringContaining('40%') });
});
