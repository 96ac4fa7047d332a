import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { type Metering, readStart } from '../usage/meter.ts';
import { type Pricing, tallyUsage } from '../usage/tally.ts';
import { standingAfter, UNSPOKEN } from './conversation.ts';
import type { Entry } from './entry.ts';

/** Keeps up with one attempt's part of a conversation: a resumed one's record holds the earlier attempts too. */
export function followRecord(adapter: Metering, folder: AttemptFolder, pricing: Omit<Pricing, 'flatRate'>) {
  const start = readStart(folder);
  const read = start && adapter.record?.(start, folder);
  const tally = tallyUsage({ ...pricing, flatRate: start?.flatRate ?? false });
  let conversation = start?.conversation ?? null;
  let standing = UNSPOKEN;

  return {
    start,
    usage: tally.total,
    /** The id by which it can be resumed. */
    conversation: () => conversation,
    standing: () => standing,
    /** Takes in what is new, and returns it. */
    read(): Entry[] {
      const entries = (read?.() ?? []).filter(({ at }) => at >= (start?.at ?? 0));
      for (const entry of entries) {
        if (entry.kind === 'conversation' && !entry.aside) conversation = entry.id;
        standing = standingAfter(standing, entry);
        tally.take(entry);
      }
      return entries;
    },
  };
}
