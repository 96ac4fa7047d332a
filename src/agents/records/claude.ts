import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathsIn } from '../../files/if-there.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { readSettings } from '../settings.ts';
import { amountAt, listAt, type Table, textAt, valueAt } from '../table.ts';
import type { RecordReader, Start } from '../usage/meter.ts';
import { recordReader } from '../usage/records.ts';
import type { Entry } from './entry.ts';
import { inputIn, questionsIn, textIn, timeOf } from './parts.ts';

/** Where the status line leaves what it was told. */
export const statusFile = (folder: AttemptFolder): string => join(folder.agent, 'status.json');

export const findTranscript = (records: string | null, id: string | null): string | undefined =>
  pathsIn(records)
    .map((project) => join(project, `${id}.jsonl`))
    .find(existsSync);

/** The transcripts give dollars only on exit, so until then the status line does. */
export function claudeRecord(start: Start, folder: AttemptFolder): RecordReader {
  const read = recordReader(/"type":"(?:user|assistant|queued_command|cost-state|api-request-route)"/);
  // More than one after `/clear`. A resumed conversation's cost begins at what it had saved.
  const costs = new Map<string, { before: number; now: number | null; begun: boolean }>();
  let isLogin = false;

  return () => {
    const status = readSettings(statusFile(folder));
    const id = textAt(status, 'session_id');
    const entries: Entry[][] = id ? [[{ at: start.at, kind: 'conversation', id }]] : [];
    const current =
      textAt(status, 'transcript_path') ??
      (costs.size ? undefined : findTranscript(start.records, start.conversation));
    if (current && !costs.has(current)) costs.set(current, { before: 0, now: null, begun: false });

    for (const [transcript, cost] of costs) {
      const subagents = pathsIn(join(transcript.replace(/\.jsonl$/, ''), 'subagents'));
      for (const file of [transcript, ...subagents.filter((path) => path.endsWith('.jsonl'))]) {
        for (const record of read(file)) {
          if (record.type === 'api-request-route') isLogin = record.credential === 'login';
          if (record.type === 'cost-state')
            cost[cost.begun ? 'now' : 'before'] = amountAt(record, 'totalCostUSD') ?? 0;
          cost.begun ||= record.type === 'assistant' && timeOf(record) >= start.at;
          const aside = file !== transcript || record.isSidechain === true;
          entries.push(entriesOf(record, isLogin).map((entry) => ({ ...entry, aside })));
        }
      }
      const shown = transcript === current ? amountAt(status, 'cost', 'total_cost_usd') : null;
      if (shown !== null) cost.now = Math.max(cost.now ?? 0, shown);
      if (cost.now !== null)
        entries.push([
          { at: start.at, kind: 'cost', id: transcript, usd: Math.max(0, cost.now - cost.before) },
        ]);
    }
    return entries.flat();
  };
}

function entriesOf(record: Table, isLogin: boolean): Entry[] {
  const at = timeOf(record);
  const content = valueAt(record, 'message', 'content');
  // What is typed while it works is recorded apart.
  if (textAt(record, 'attachment', 'type') === 'queued_command')
    return [{ at, kind: 'user', text: textIn(valueAt(record, 'attachment', 'prompt')) }];
  if (record.isApiErrorMessage) {
    const reset =
      textAt(record, 'quotaLimits', 'status') === 'rejected' && amountAt(record, 'quotaLimits', 'resetsAt');
    return [{ at, kind: 'failure', text: textIn(content), until: reset ? reset * 1000 : undefined }];
  }
  const model = textAt(record, 'message', 'model') ?? '';
  if ((record.type !== 'user' && record.type !== 'assistant') || model === '<synthetic>') return [];
  const speaker = record.type;
  const blocks = typeof content === 'string' ? [{ text: content }] : listAt(content);
  const said = blocks.flatMap((block) => blockEntry(block, speaker, at));
  if (speaker === 'user') return said;

  const used = (kind: string) => amountAt(record, 'message', 'usage', `${kind}_tokens`) ?? 0;
  const tokens = {
    input: used('input'),
    cacheRead: used('cache_read_input'),
    cacheWrite: used('cache_creation_input'),
    output: used('output'),
  };
  // Extra usage, beyond the plan's, is billed.
  const flatRate = isLogin && valueAt(record, 'quotaLimits', 'isUsingOverage') !== true;
  return [...said, { at, kind: 'reply', id: textAt(record, 'message', 'id') ?? '', model, tokens, flatRate }];
}

function blockEntry(block: unknown, speaker: 'user' | 'assistant', at: number): Entry[] {
  const [type, text, tool = ''] = ['type', 'text', 'name'].map((key) => textAt(block, key));
  const input = valueAt(block, 'input');
  if (text) return [{ at, kind: speaker, text }];
  if (type === 'tool_result') return [{ at, kind: 'result', text: textIn(valueAt(block, 'content')) }];
  if (type !== 'tool_use') return [];
  return tool === 'AskUserQuestion'
    ? [{ at, kind: 'question', questions: questionsIn(input) }]
    : [{ at, kind: 'call', tool, input: inputIn(input) }];
}
