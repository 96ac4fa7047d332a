import { expect, test } from 'vitest';
import { hasReached, whyNever } from '../../src/cli/reached.ts';
import { unitWith } from './views.ts';

const VERIFIED = { BUILD_DONE: true };

test.for([
  ['merged', {}, 'built', true],
  ['reviewing', {}, 'building', true],
  ['building', {}, 'built', false],
  ['merged', {}, 'rejected', false],
  ['merged', {}, 'parked', false],
  ['rejected', VERIFIED, 'built', false],
  ['stopped', {}, 'building', false],
  ['checking', VERIFIED, 'built', true],
  ['checking', VERIFIED, 'reviewed', false],
  ['delivered', { ...VERIFIED, REVIEWED: true }, 'reviewed', true],
  ['delivered', { ...VERIFIED, REVIEWED: true }, 'merged', false],
  ['parked', { MERGED: true }, 'merged', true],
  ['parked', {}, 'queued', false],
])('%s with %j has reached %s: %s', ([state, flags, wanted, reached]) => {
  expect(hasReached(unitWith({ state, flags }), wanted)).toBe(reached);
});

test('only a merged or parked unit is past waiting for', () => {
  expect(whyNever(unitWith({ state: 'merged' }), 'stopped')).toContain('is merged');
  expect(
    whyNever(unitWith({ state: 'parked', park: { class: 'refuted', why: 'It works' } }), 'built'),
  ).toContain('It works');
  expect(whyNever(unitWith({ state: 'stopped' }), 'built')).toBeNull();
});
