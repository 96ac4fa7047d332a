import { join } from 'node:path';
import { pathsIn, textOf } from '../../files/if-there.ts';
import { amountAt, listAt, type Table, textAt, valueAt } from '../table.ts';
import type { RecordReader, Start } from '../usage/meter.ts';
import { recordReader } from '../usage/records.ts';
import type { Entry } from './entry.ts';
import { inputIn, newsFilter, questionsIn, textIn, timeOf } from './parts.ts';

/** A chat's file ends in the first eight characters of its id. */
const isChat = (file: string, id: string | null): boolean => file.endsWith(`-${id?.slice(0, 8)}.jsonl`);

export const hasChat = (records: string, checkout: string, id: string): boolean =>
  pathsIn(chatsOf(records, checkout)).some((file) => isChat(file, id) && /"type":"user"/.test(textOf(file)));

/** A checkout has one worker at a time, so its new chats are that one's. */
export function geminiRecord({ at, checkout, records, conversation }: Start): RecordReader {
  const read = recordReader(/"timestamp"|"startTime"/);
  const own = new Map<string, { aside: boolean }>();
  const isNews = newsFilter();
  let chats: string | null = null;

  function entriesIn(file: string, record: Table): Entry[] {
    const began = Date.parse(textAt(record, 'startTime') ?? '') || 0;
    const id = textAt(record, 'sessionId');
    if (id && (began >= at || isChat(file, conversation))) {
      const aside = record.kind === 'subagent';
      own.set(file, { aside });
      return [{ at: began, aside, kind: 'conversation', id }];
    }
    const chat = own.get(file);
    return chat ? messageEntries(record, isNews).map((entry) => ({ ...entry, ...chat })) : [];
  }

  return () => {
    chats ??= chatsOf(records, checkout);
    // The chats of subagents lie in a folder beside their parent's.
    const files = pathsIn(chats).flatMap((path) => (path.endsWith('.jsonl') ? path : pathsIn(path)));
    return files.flatMap((file) => read(file).flatMap((record) => entriesIn(file, record)));
  };
}

function messageEntries(message: Table, isNews: (key: string) => boolean): Entry[] {
  const at = timeOf(message);
  const id = textAt(message, 'id') ?? '';
  const text = textIn(message.content);
  const entries: Entry[] = [];
  if (text && !text.startsWith('<session_context>') && isNews(id)) {
    if (message.type === 'user') entries.push({ at, kind: 'user', text });
    if (message.type === 'gemini') entries.push({ at, kind: 'assistant', text });
    if (message.type === 'error') entries.push({ at, kind: 'failure', text });
  }
  for (const call of listAt(message, 'toolCalls')) {
    const [key, tool = '', input] = [
      `${id} ${textAt(call, 'id')}`,
      textAt(call, 'name'),
      valueAt(call, 'args'),
    ];
    if (isNews(key)) {
      const isQuestion = tool === 'ask_user';
      entries.push(
        isQuestion
          ? { at, kind: 'question', questions: questionsIn(input) }
          : { at, kind: 'call', tool, input: inputIn(input) },
      );
    }
    const response = valueAt(listAt(call, 'result')[0], 'functionResponse', 'response');
    if (response && isNews(`${key} result`))
      entries.push({ at, kind: 'result', text: textAt(response, 'output') ?? inputIn(response) });
  }
  if (!message.tokens) return entries;
  const used = (kind: string) => amountAt(message, 'tokens', kind) ?? 0;
  const tokens = {
    input: Math.max(0, used('input') - used('cached')) + used('tool'),
    cacheRead: used('cached'),
    cacheWrite: 0,
    output: used('output') + used('thoughts'),
  };
  return [...entries, { at, kind: 'reply', id, model: textAt(message, 'model') ?? '', tokens }];
}

function chatsOf(records: string | null, checkout: string): string | null {
  const project = pathsIn(records).find(
    (folder) => textOf(join(folder, '.project_root')).trim() === checkout,
  );
  return project ? join(project, 'chats') : null;
}
