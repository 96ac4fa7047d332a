import { attemptKey } from '../../../src/core/lookup.ts';
import type { Cap } from '../../../src/core/records.ts';
import { livePanes, markerOf, type World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promise 1. A lowered cap kills nothing, so a pane answers to the header as it was read when it got its slot. */
export function capHolds(world: World): Watch {
  const slots = new Map<string, { seq: number; cap: Cap | null }>();
  let read = world.header;
  return {
    decided({ input, events, run }) {
      if (input.type === 'cap-read' || input.type === 'cap-unreadable') read = world.header;
      for (const event of events) {
        if (event.type === 'reserved')
          slots.set(markerOf(run, { key: attemptKey(event.start) }), { seq: slots.size, cap: read });
      }
    },
    spawning(pane) {
      const slot = slots.get(pane.marker);
      if (!slot?.cap) throw new Broken(1, `${pane.key} starts under a header that cannot be read`);
      const { builders, reviewers, total } = slot.cap;
      const builds = pane.role === 'builder';
      const before = livePanes(world).filter(({ marker }) => (slots.get(marker)?.seq ?? 0) < slot.seq);
      const alike = before.filter(({ role }) => (role === 'builder') === builds);
      if (
        before.length >= (total ?? Infinity) ||
        alike.length >= ((builds ? builders : reviewers) ?? Infinity)
      )
        throw new Broken(
          1,
          `${pane.key} starts beside ${before.map(({ key }) => key)}, under ${JSON.stringify(slot.cap)}`,
        );
    },
  };
}
