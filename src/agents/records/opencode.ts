import { join } from 'node:path';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { amountAt, type Table, tableAt, textAt } from '../table.ts';
import type { RecordReader, Start } from '../usage/meter.ts';
import { recordReader } from '../usage/records.ts';
import type { Entry } from './entry.ts';
import { inputIn, newsFilter, questionsIn } from './parts.ts';

/** OpenCode's own record is in a database, so the plugin copies what happens into this file. */
export const eventsFile = (folder: AttemptFolder): string => join(folder.agent, 'events.jsonl');

export function opencodeRecord(_start: Start, folder: AttemptFolder): RecordReader {
  const read = recordReader(/./);
  const isNews = newsFilter();
  return () =>
    read(eventsFile(folder)).flatMap((event) =>
      entriesOf(event, isNews).map((entry) => ({ ...entry, aside: event.aside === true })),
    );
}

function entriesOf(event: Table, isNews: (key: string) => boolean): Entry[] {
  const at = amountAt(event, 'at') ?? 0;
  const id = textAt(event, 'conversation');
  if (id) return [{ at, kind: 'conversation', id }];
  if (event.part) return partEntries(tableAt(event, 'part'), at, isNews);
  const text = textAt(event, 'failure');
  if (text) return [{ at, kind: 'failure', text, until: amountAt(event, 'next') ?? undefined }];

  const message = tableAt(event, 'message');
  const used = (...path: string[]) => amountAt(message, 'tokens', ...path) ?? 0;
  const tokens = {
    input: used('input'),
    cacheRead: used('cache', 'read'),
    cacheWrite: used('cache', 'write'),
    output: used('output') + used('reasoning'),
  };
  const [reply = '', model = '', provider] = ['id', 'modelID', 'providerID'].map((key) =>
    textAt(message, key),
  );
  // A model without a known price costs 0 to OpenCode, and so does one under a subscription.
  const usd = amountAt(message, 'cost') || undefined;
  return reply
    ? [{ at, kind: 'reply', id: reply, model, provider, tokens, usd, flatRate: event.isLogin === true }]
    : [];
}

function partEntries(part: Table, at: number, isNews: (key: string) => boolean): Entry[] {
  const text = textAt(part, 'text');
  // Only the model's texts are timed.
  if (text) return isNews(`${part.id}`) ? [{ at, kind: part.time ? 'assistant' : 'user', text }] : [];
  const tool = textAt(part, 'tool');
  const state = tableAt(part, 'state');
  const entries: Entry[] = [];
  if (tool && isNews(`${part.id}`)) {
    entries.push(
      tool === 'question'
        ? { at, kind: 'question', questions: questionsIn(state.input) }
        : { at, kind: 'call', tool, input: inputIn(state.input) },
    );
  }
  const result = textAt(state, 'output') ?? textAt(state, 'error');
  if (result !== undefined && isNews(`${part.id} result`)) entries.push({ at, kind: 'result', text: result });
  return entries;
}
