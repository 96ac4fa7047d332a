import { pathsIn } from '../../files/if-there.ts';
import { amountAt, listAt, type Table, tableAt, textAt } from '../table.ts';
import type { RecordReader, Start } from '../usage/meter.ts';
import { recordReader } from '../usage/records.ts';
import type { Entry } from './entry.ts';
import { inputIn, textIn, timeOf } from './parts.ts';

/** The type of the entry in which our extension notes when a limit ends. */
export const LIMIT_ENTRY = 'panefleet-limit';

/** The providers that are subscriptions. */
const PLANS = /^(openai-codex|github-copilot|google-ai-ultra|kimi-coding|opencode-go)$|-token-plan/;

export const findSession = (records: string | null, id: string | null): string | undefined =>
  pathsIn(records).find((file) => file.endsWith(`_${id}.jsonl`));

export function piRecord({ records, conversation }: Start): RecordReader {
  const read = recordReader(/./);
  let file: string | undefined;
  let until: number | undefined;
  let model = '';

  function entriesOf(record: Table): Entry[] {
    const at = timeOf(record);
    const message = tableAt(record, 'message');
    model = textAt(message, 'model') ?? textAt(record, 'model') ?? model;
    if (record.type === 'session') return [{ at, kind: 'conversation', id: textAt(record, 'id') ?? '' }];
    if (record.type === 'custom_message') return [{ at, kind: 'user', text: textIn(record.content) }];
    if (record.customType === LIMIT_ENTRY) until = amountAt(record, 'data', 'until') ?? undefined;
    if (message.role === 'user') return [{ at, kind: 'user', text: textIn(message.content) }];
    if (message.role === 'toolResult') return [{ at, kind: 'result', text: textIn(message.content) }];
    // Compacting and keeping a cache warm are paid for too.
    if (message.role !== 'assistant')
      return replyIn(record, record, at, model).map((it) => ({ ...it, aside: true }));

    const ending: Entry[] =
      message.stopReason === 'error'
        ? [{ at, kind: 'failure', text: textAt(message, 'errorMessage') ?? '', until }]
        : [];
    until = undefined;
    return [...replyIn(record, message, at, model), ...partsOf(message, at), ...ending];
  }

  return () => {
    file ??= findSession(records, conversation);
    return file ? read(file).flatMap(entriesOf) : [];
  };
}

function replyIn(record: Table, holder: Table, at: number, model: string): Entry[] {
  const count = (name: string) => amountAt(holder, 'usage', name) ?? 0;
  const tokens = {
    input: count('input'),
    cacheRead: count('cacheRead'),
    cacheWrite: count('cacheWrite'),
    output: count('output'),
  };
  if (!Object.values(tokens).some(Boolean)) return [];
  // A model without a known price costs 0 to pi.
  const usd = amountAt(holder, 'usage', 'cost', 'total') || undefined;
  const provider = textAt(holder, 'provider');
  // OpenAI is reached by a plan or by a key, which only the login tells.
  const flatRate = provider === undefined || provider === 'openai' ? undefined : PLANS.test(provider);
  return [{ at, kind: 'reply', id: String(record.id), model, provider, tokens, usd, flatRate }];
}

const partsOf = (message: Table, at: number): Entry[] =>
  listAt(message, 'content').flatMap((part): Entry[] => {
    const [text, tool] = [textAt(part, 'text'), textAt(part, 'name')];
    if (text) return [{ at, kind: 'assistant', text }];
    const input = inputIn(tableAt(part, 'arguments'));
    return tool ? [{ at, kind: 'call', tool, input }] : [];
  });
