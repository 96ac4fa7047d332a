import { join } from 'node:path';
import { amountAt, listAt, type Table, tableAt, textAt, textsAt } from '../table.ts';
import type { RecordReader, Start } from '../usage/meter.ts';
import { recordReader } from '../usage/records.ts';
import type { Entry, Question } from './entry.ts';
import { inputIn, timeOf } from './parts.ts';
import { resetTime } from './reset-time.ts';

export const eventsFile = (records: string, id: string): string => join(records, id, 'events.jsonl');

export function copilotRecord({ records, conversation }: Start): RecordReader {
  const read = recordReader(/^\{"type":"(?!hook\.|system\.message)/);
  return () => (records && conversation ? read(eventsFile(records, conversation)).flatMap(entriesOf) : []);
}

function entriesOf(event: Table): Entry[] {
  const data = tableAt(event, 'data');
  const text = (...path: string[]) => textAt(data, ...path) ?? '';
  const when = {
    at: timeOf(event),
    aside: Boolean(event.agentId ?? data.parentToolCallId),
  };
  switch (event.type) {
    case 'session.start':
      return [{ ...when, kind: 'conversation', id: text('sessionId') }];
    case 'user.message':
      return [{ ...when, kind: 'user', text: text('content') }];
    case 'assistant.message':
      return text('content') ? [{ ...when, kind: 'assistant', text: text('content') }] : [];
    case 'tool.execution_start': {
      const given = tableAt(data, 'arguments');
      if (data.toolName === 'ask_user') return [{ ...when, kind: 'question', questions: questionsOf(given) }];
      return [{ ...when, kind: 'call', tool: text('toolName'), input: inputIn(data.arguments) }];
    }
    case 'tool.execution_complete':
      return [{ ...when, kind: 'result', text: text('result', 'content') || text('error', 'message') }];
    case 'session.usage_record':
      return [{ ...when, kind: 'reply', ...replyIn(tableAt(data, 'usage'), String(event.id)) }];
    case 'session.error':
      // It gives the time of a reset in UTC, and does not say so.
      return [
        {
          ...when,
          kind: 'failure',
          text: text('message'),
          until: resetTime(text('message'), when.at, 'UTC'),
        },
      ];
    default:
      return [];
  }
}

function replyIn(usage: Table, id: string) {
  const count = (kind: string) => amountAt(usage, `${kind}Tokens`) ?? 0;
  const [cacheRead, cacheWrite] = [count('cacheRead'), count('cacheWrite')];
  // Its input includes what was read from the cache or written to it.
  const input = Math.max(0, count('input') - cacheRead - cacheWrite);
  return {
    id: textAt(usage, 'accounting', 'usageId') ?? id,
    model: textAt(usage, 'model') ?? '',
    tokens: { input, cacheRead, cacheWrite, output: count('output') },
    flatRate: usage.isByok !== true,
  };
}

/** Its question is a form: a message, and a field for each thing that it wants to know. */
function questionsOf(form: Table): Question[] {
  const message = textAt(form, 'message') ?? textAt(form, 'question') ?? '';
  const fields = Object.entries(tableAt(form, 'requestedSchema', 'properties'));
  if (fields.length < 2) {
    return [{ question: message, options: [...optionsOf(fields[0]?.[1]), ...textsAt(form, 'choices')] }];
  }
  return fields.map(([name, field], index) => {
    const words = [index === 0 && message, textAt(field, 'title') ?? name, textAt(field, 'description')];
    return { question: words.filter(Boolean).join('\n'), options: optionsOf(field) };
  });
}

function optionsOf(field: unknown): string[] {
  if (textAt(field, 'type') === 'boolean') return ['Yes', 'No'];
  const choice = textAt(field, 'type') === 'array' ? tableAt(field, 'items') : field;
  const titled = [...listAt(choice, 'oneOf'), ...listAt(choice, 'anyOf')].flatMap(
    (it) => textAt(it, 'title') ?? [],
  );
  return [titled, textsAt(choice, 'enumNames'), textsAt(choice, 'enum')].find((it) => it.length > 0) ?? [];
}
