import type { Socket } from 'node:net';
import type { FleetView } from '../core/view/types.ts';
import type { Update } from '../protocol/messages.ts';
import { PROTOCOL_VERSION } from '../protocol/sender.ts';

type Subscriber = { socket: Socket; units: Map<string, string>; order: string; rest: string };

const SHORTEST_GAP_MS = 15;
/** However large the run, telling of it takes no more than this share of the time. */
const MOST_SHARE = 0.1;
/** A client that has stopped reading is dropped, and catches up when it connects again. */
const MOST_UNSENT_BYTES = 16 * 1024 * 1024;

/** Sends subscribers what changed in the view, and shows each view to `observer` while that wants it. */
export function startPublisher(
  currentView: () => FleetView | null,
  observer: { wants(): boolean; see(view: FleetView): void },
) {
  const subscribers = new Set<Subscriber>();
  let timer: NodeJS.Timeout | undefined;
  let notBefore = 0;

  function publish(): void {
    clearTimeout(timer);
    timer = undefined;
    if (subscribers.size === 0 && !observer.wants()) return;
    const began = performance.now();
    const view = currentView();
    if (view) observer.see(view);
    for (const subscriber of subscribers) {
      const update = view ? changesFor(subscriber, view) : ({ type: 'no-run' } as const);
      if (update) sendUpdate(subscriber.socket, update);
    }
    notBefore = began + Math.max(SHORTEST_GAP_MS, (performance.now() - began) / MOST_SHARE);
  }

  return {
    changed(): void {
      timer ??= setTimeout(publish, Math.max(0, notBefore - performance.now()));
    },
    add(socket: Socket): void {
      const subscriber = { socket, units: new Map(), order: '?', rest: '' };
      subscribers.add(subscriber);
      socket.on('close', () => subscribers.delete(subscriber));
      publish();
    },
  };
}

export function sendUpdate(socket: Socket, update: Update): void {
  if (socket.writableLength > MOST_UNSENT_BYTES) socket.destroy();
  else socket.write(`${JSON.stringify(update)}\n`);
}

function changesFor(known: Subscriber, { units, ...rest }: FleetView): Update | null {
  const changed = units.filter((unit) => {
    const text = JSON.stringify(unit);
    return text !== known.units.get(unit.id) && known.units.set(unit.id, text);
  });
  const ids = units.map(({ id }) => id);
  const now = { order: ids.join(), rest: JSON.stringify(rest) };
  const order = now.order === known.order ? null : ids;
  const isNews = changed.length > 0 || order !== null || now.rest !== known.rest;
  Object.assign(known, now);
  return isNews ? { type: 'view', protocol: PROTOCOL_VERSION, rest, changed, order } : null;
}
