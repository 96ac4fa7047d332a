import { expect, test } from 'vitest';
import { isSettled } from '../../../src/core/view/fleet.ts';
import { desk } from '../desk.ts';

test('a run that waits for a pane of another fleet is not at rest, since it goes on by itself', () => {
  const run = desk().run();
  expect([isSettled(run), isSettled({ ...run, crowded: 'all are taken' })]).toEqual([true, false]);
});
