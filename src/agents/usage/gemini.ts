import { join } from 'node:path';
import { amountAt } from '../table.ts';
import type { Meter, Start } from './meter.ts';
import { isSince, pathsIn, recordReader, totalOf } from './records.ts';

/** The folder of chats that holds the conversation. Its files end in the id's first eight characters. */
export const findChats = (records: string | null, id: string): string | undefined =>
  pathsIn(records)
    .map((project) => join(project, 'chats'))
    .find((chats) => filesOf(chats, id).length > 0);

/** Gemini CLI records tokens and no dollars. */
export function geminiMeter({ at, conversation, records }: Start): Meter {
  const read = recordReader(/"tokens"/);
  const tokens = new Map<unknown, number | null>();
  let chats: string | undefined;

  return () => {
    if (conversation) chats ??= findChats(records, conversation);
    const subagents = chats && conversation ? pathsIn(join(chats, conversation)) : [];
    const files = chats && conversation ? filesOf(chats, conversation) : [];
    for (const record of [...files, ...subagents].flatMap(read)) {
      const total = amountAt(record, 'tokens', 'total');
      // A message is recorded again whenever it changes.
      if (total !== null && isSince(record, at)) tokens.set(record.id, total);
    }
    return { tokens: totalOf(tokens.values()), usd: null, conversation };
  };
}

const filesOf = (chats: string, id: string): string[] =>
  pathsIn(chats).filter((file) => file.endsWith(`-${id.slice(0, 8)}.jsonl`));
