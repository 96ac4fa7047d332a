import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathsIn } from '../../files/if-there.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { readSettings } from '../settings.ts';
import { amountAt, textAt } from '../table.ts';
import type { Meter, Start } from './meter.ts';
import { isSince, recordReader, totalOf } from './records.ts';

const TOKENS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];

/** Where the status line leaves what it was told. */
export const statusFile = (folder: AttemptFolder): string => join(folder.agent, 'status.json');

export const findTranscript = (records: string | null, id: string | null): string | undefined =>
  pathsIn(records)
    .map((project) => join(project, `${id}.jsonl`))
    .find(existsSync);

/** Tokens come from the transcripts. They give dollars only on exit, so until then the status line does. */
export function claudeMeter(start: Start, folder: AttemptFolder): Meter {
  const read = recordReader(/"usage"|"cost-state"/);
  const tokens = new Map<unknown, number | null>();
  // More than one after `/clear`. A resumed conversation's cost begins at what it had saved.
  const costs = new Map<string, { before: number; now: number; begun: boolean }>();
  let { conversation } = start;

  return () => {
    const status = readSettings(statusFile(folder));
    conversation = textAt(status, 'session_id') ?? conversation;
    const current =
      textAt(status, 'transcript_path') ??
      (costs.size ? undefined : findTranscript(start.records, conversation));
    if (current && !costs.has(current)) costs.set(current, { before: 0, now: 0, begun: false });

    for (const [transcript, cost] of costs) {
      const subagents = pathsIn(join(transcript.replace(/\.jsonl$/, ''), 'subagents'));
      for (const record of [transcript, ...subagents.filter((file) => file.endsWith('.jsonl'))].flatMap(
        read,
      )) {
        if (record.type === 'cost-state') {
          cost[cost.begun ? 'now' : 'before'] = amountAt(record, 'totalCostUSD') ?? 0;
        } else if (record.type === 'assistant' && isSince(record, start.at)) {
          cost.begun = true;
          const used = TOKENS.map((kind) => amountAt(record, 'message', 'usage', kind));
          // One reply is recorded once for each of its blocks.
          tokens.set(textAt(record, 'message', 'id'), totalOf(used));
        }
      }
      if (transcript === current)
        cost.now = Math.max(cost.now, amountAt(status, 'cost', 'total_cost_usd') ?? 0);
    }
    const usd = totalOf([...costs.values()].map(({ before, now }) => Math.max(0, now - before)));
    return { tokens: totalOf(tokens.values()), usd, conversation };
  };
}
