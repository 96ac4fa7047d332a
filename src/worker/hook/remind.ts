import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MOST_REMINDERS, reminder } from '../../core/reminder.ts';
import { type AttemptFolder, readBrief, spool } from '../../protocol/attempt-folder.ts';

/** What to tell an agent that is ending its turn; `null` if it has reported or has been told enough. */
export function remind(folder: AttemptFolder): string | null {
  if (statSync(folder.fence).size > 0) return null;
  // One byte for each reminder: the supervisor empties the spool, so that cannot keep the count.
  const tally = join(folder.agent, 'reminders');
  if ((statSync(tally, { throwIfNoEntry: false })?.size ?? 0) >= MOST_REMINDERS) return null;
  const text = reminder(readBrief(folder).role);
  appendFileSync(tally, '.');
  spool(folder, { kind: 'reminded' });
  return text;
}
