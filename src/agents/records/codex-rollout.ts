import { amountAt, parseTable, type Table, tableAt, textAt } from '../table.ts';
import type { RecordReader } from '../usage/meter.ts';
import { recordReader } from '../usage/records.ts';
import type { Entry } from './entry.ts';
import { inputIn, questionsIn, textIn, timeOf } from './parts.ts';

/** Follows one of Codex's rollouts. With `aside` it is a subagent's. */
export function rolloutReader(file: string, aside: boolean): RecordReader {
  const read = recordReader(/./);
  let model = '';
  let provider: string | undefined;
  let limits: Table = {};
  let namesReplies = false;

  function entriesOf(record: Table): Entry[] {
    const at = timeOf(record);
    const payload = tableAt(record, 'payload');
    const reply = (id: string, usage: Table): Entry[] => {
      const used = (kind: string) => amountAt(usage, `${kind}_tokens`) ?? 0;
      const [cacheRead, cacheWrite] = [used('cached_input'), used('cache_write_input')];
      const input = Math.max(0, used('input') - cacheRead - cacheWrite);
      const tokens = { input, cacheRead, cacheWrite, output: used('output') };
      // Only a ChatGPT login has a plan. It may lie in a keyring, where we do not look.
      return [
        { at, kind: 'reply', id, model, provider, tokens, flatRate: limits.plan_type ? true : undefined },
      ];
    };

    switch (payload.type ?? record.type) {
      case 'session_meta':
      case 'turn_context':
        model = textAt(payload, 'model') ?? model;
        provider = textAt(payload, 'model_provider') ?? provider;
        return [];
      case 'token_usage_record':
        namesReplies = true;
        model = textAt(payload, 'model') ?? model;
        return reply(textAt(payload, 'response_id') ?? `${at}`, tableAt(payload, 'usage'));
      case 'token_count': {
        limits = tableAt(payload, 'rate_limits');
        // A count is repeated whenever the limits change, so the running total is what names its reply.
        const total = amountAt(payload, 'info', 'total_token_usage', 'total_tokens');
        return namesReplies || !total
          ? []
          : reply(`${file} ${total}`, tableAt(payload, 'info', 'last_token_usage'));
      }
      case 'task_complete': {
        const text = textAt(payload, 'error', 'message');
        const isLimit = textAt(payload, 'error', 'codex_error_info') === 'usage_limit_exceeded';
        return text ? [{ at, kind: 'failure', text, until: isLimit ? resetOf(limits) : undefined }] : [];
      }
      default:
        return saidIn(payload, at);
    }
  }

  return () => read(file).flatMap((record) => entriesOf(record).map((entry) => ({ ...entry, aside })));
}

function saidIn(payload: Table, at: number): Entry[] {
  const [name = '', namespace = ''] = [textAt(payload, 'name'), textAt(payload, 'namespace')];
  const tool = namespace.startsWith('mcp__') ? `${namespace.replace(/__$/, '')}__${name}` : name;
  switch (payload.type) {
    // Messages in the user's role also carry what Codex tells the model of its surroundings.
    case 'item_completed': {
      const item = tableAt(payload, 'item');
      return item.type === 'UserMessage' ? [{ at, kind: 'user', text: textIn(item.content) }] : [];
    }
    case 'user_message':
      return [{ at, kind: 'user', text: textIn(payload.message) }];
    case 'message':
      return payload.role === 'assistant' ? [{ at, kind: 'assistant', text: textIn(payload.content) }] : [];
    case 'function_call': {
      const input = parseTable(textIn(payload.arguments));
      return tool.startsWith('request_user_input')
        ? [{ at, kind: 'question', questions: questionsIn(input), async: tool.endsWith('_async') }]
        : [{ at, kind: 'call', tool, input: inputIn(input) }];
    }
    case 'custom_tool_call':
      return [{ at, kind: 'call', tool, input: inputIn(payload.input) }];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [{ at, kind: 'result', text: textIn(payload.output) }];
    default:
      return [];
  }
}

/** A plan has a short window and a long one, and is of use again when all that are full have been reset. */
function resetOf(limits: Table): number | undefined {
  const full = [limits.primary, limits.secondary].filter(
    (window) => (amountAt(window, 'used_percent') ?? 0) >= 100,
  );
  return Math.max(0, ...full.map((window) => amountAt(window, 'resets_at') ?? 0)) * 1000 || undefined;
}
