import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathsIn } from '../../files/if-there.ts';
import { amountAt, textAt } from '../table.ts';
import type { Meter, Start } from './meter.ts';
import { isSince, recordReader, totalOf } from './records.ts';

/** A chat's file ends in the first eight characters of its id. */
export const hasChat = (records: string, checkout: string, id: string): boolean =>
  pathsIn(chatsOf(records, checkout)).some((file) => file.endsWith(`-${id.slice(0, 8)}.jsonl`));

/** Gemini CLI records tokens and no dollars. A checkout has one worker at a time, so its new chats are that one's. */
export function geminiMeter({ at, checkout, records, conversation }: Start): Meter {
  const read = recordReader(/"tokens"|"startTime"/);
  const tokens = new Map<unknown, number | null>();
  let chats: string | null = null;
  let latest = at;

  return () => {
    chats ??= chatsOf(records, checkout);
    // The chats of subagents lie in a folder beside their parent's.
    const files = pathsIn(chats).flatMap((path) => (path.endsWith('.jsonl') ? path : pathsIn(path)));
    for (const record of files.flatMap(read)) {
      const began = Date.parse(textAt(record, 'startTime') ?? '');
      if (began >= latest && record.kind !== 'subagent') {
        latest = began;
        conversation = textAt(record, 'sessionId') ?? conversation;
      }
      const total = amountAt(record, 'tokens', 'total');
      // A message is recorded again whenever it changes.
      if (total !== null && isSince(record, at)) tokens.set(record.id, total);
    }
    return { tokens: totalOf(tokens.values()), usd: null, conversation };
  };
}

function chatsOf(records: string | null, checkout: string): string | null {
  const project = pathsIn(records).find((folder) => {
    try {
      return readFileSync(join(folder, '.project_root'), 'utf8').trim() === checkout;
    } catch {
      return false;
    }
  });
  return project ? join(project, 'chats') : null;
}
