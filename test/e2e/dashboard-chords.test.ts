import { expect, test } from 'vitest';
import { makeFleet } from '../support/fleet.ts';

test('Alt-d in a form neither closes it nor dispatches, and Esc alone closes it', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('api');
  const screen = fleet.openDashboard();
  await screen.shows('▸', 'api', 'queued');

  await screen.press('n').type('web').press('Alt-d').type('-2').shows('web-2');
  await screen.press('Esc').hides('web-2');

  expect((await fleet.unit('api')).state).toBe('queued');
});
