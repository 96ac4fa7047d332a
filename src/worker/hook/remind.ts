import { appendFileSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { proseQuestion } from '../../agents/records/prose.ts';
import { type Table, textAt } from '../../agents/table.ts';
import { MOST_REMINDERS, reminder } from '../../core/reminder.ts';
import {
  type AttemptFolder,
  hasReported,
  owesPlan,
  readBrief,
  readPresence,
  spool,
} from '../../protocol/attempt-folder.ts';

const spokenFile = (folder: AttemptFolder): string => join(folder.agent, 'spoken');

export const noteSpokenTo = (folder: AttemptFolder): void => writeFileSync(spokenFile(folder), '');

/** What to tell an agent that is ending its turn; `null` if it has reported, has been told enough, or is right to wait. */
export function remind(folder: AttemptFolder, event: Table): string | null {
  if (hasReported(folder) || readPresence(folder).attached) return null;
  const { role, reopened } = readBrief(folder);
  if (reopened && !existsSync(spokenFile(folder))) return null;
  const lastWords = textAt(event, 'last_assistant_message') ?? textAt(event, 'prompt_response') ?? '';
  if (proseQuestion(lastWords) || owesPlan(folder)) return null;
  // One byte for each reminder: the supervisor empties the spool, so that cannot keep the count.
  const tally = join(folder.agent, 'reminders');
  if ((statSync(tally, { throwIfNoEntry: false })?.size ?? 0) >= MOST_REMINDERS) return null;
  const text = reminder(role);
  appendFileSync(tally, '.');
  spool(folder, { kind: 'reminded' });
  return text;
}
