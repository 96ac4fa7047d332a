import { type AttemptFolder, writePresence } from '../protocol/attempt-folder.ts';
import { guarded } from '../storage/log.ts';
import type { Listener } from './interface.ts';

/** Keeps the rules, and the attempt's hooks, told of whether anybody is there. */
export function keepPresence(folder: AttemptFolder, listener: Listener) {
  const write = guarded(`writing ${folder.presence}`, writePresence);
  let attached: boolean | undefined;
  let written = '';

  function update(): void {
    const presence = { autopilot: listener.autopilot(), attached: attached ?? false };
    const text = JSON.stringify(presence);
    if (text !== written && write(folder, presence)) written = text;
  }

  return {
    update,
    see(on: boolean): void {
      if (on === attached) return;
      listener.saw({ type: 'attended', on });
      attached = on;
    },
  };
}
