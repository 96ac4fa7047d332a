import { expect, onTestFinished, test, vi } from 'vitest';
import { presence } from '../../src/dashboard/presence.ts';

const MINUTE = 60_000;

test('a dashboard that is left open tells of the night from the last key on, and marks no look meanwhile', async () => {
  vi.useFakeTimers({ now: 1000 * MINUTE });
  onTestFinished(vi.useRealTimers);
  const marks = [];
  const app = {
    state: { fleet: { run: { id: 'night' } }, digest: null },
    set: (change) => Object.assign(app.state, change),
    data: {
      lastLooked: () => 400 * MINUTE,
      markLooked: (_, at) => marks.push(at / MINUTE),
      digest: async (since) => ({ since, finished: [{ unit: 'one' }], waiting: [], lost: [] }),
    },
  };
  const present = presence(app);
  async function sinceAfter(minutes) {
    await vi.advanceTimersByTimeAsync(minutes * MINUTE);
    present.catchUp();
    await vi.advanceTimersByTimeAsync(0);
    return app.state.digest && app.state.digest.since / MINUTE;
  }

  expect(await sinceAfter(0)).toBe(400);
  present.touch();
  expect(await sinceAfter(10)).toBeNull();
  expect(await sinceAfter(480)).toBe(1000);
  present.close();
  expect(marks).toEqual([1000]);
});
