import { basename, join } from 'node:path';
import { pathsIn } from '../../files/if-there.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { amountAt, textAt, textsAt } from '../table.ts';
import type { Meter, Start } from './meter.ts';
import { isSince, recordReader, totalOf } from './records.ts';

const DAY_MS = 24 * 60 * 60_000;

/** Rollouts lie in a folder for each day: `2027/01/05/rollout-<time>-<id>.jsonl`. */
export function findRollout(records: string | null, id: string): string | undefined {
  const days = pathsIn(records).flatMap(pathsIn).flatMap(pathsIn);
  for (const day of days.reverse()) {
    const rollout = pathsIn(day).find((file) => file.endsWith(`-${id}.jsonl`));
    if (rollout) return rollout;
  }
  return undefined;
}

/** Codex records tokens and no dollars. */
export function codexMeter(start: Start, folder: AttemptFolder): Meter {
  const readHead = recordReader(/"session_meta"/);
  const read = recordReader(/"token_count"/);
  const judged = new Set<string>();
  const rollouts = new Map<string, { before: number; now: number }>();
  let { conversation } = start;
  const resumed = conversation && findRollout(start.records, conversation);
  if (resumed) rollouts.set(resumed, { before: 0, now: 0 });

  // Codex picks the id itself. The rollouts of this attempt, its subagents' among them, are those
  // that name the attempt's folder as a workspace root.
  function adopt(file: string): void {
    const head = readHead(file)[0];
    if (!head) return;
    judged.add(file);
    if (!textsAt(head, 'payload', 'runtime_workspace_roots').includes(folder.dir)) return;
    rollouts.set(file, { before: 0, now: 0 });
    if (textAt(head, 'payload', 'source') === 'cli') conversation = textAt(head, 'payload', 'id') ?? null;
  }

  return () => {
    for (const file of rolloutsSince(start)) if (!judged.has(file) && !rollouts.has(file)) adopt(file);
    for (const [file, total] of rollouts) {
      for (const record of read(file)) {
        const tokens = amountAt(record, 'payload', 'info', 'total_token_usage', 'total_tokens');
        if (tokens !== null) total[isSince(record, start.at) ? 'now' : 'before'] = tokens;
      }
    }
    const tokens = totalOf([...rollouts.values()].map(({ before, now }) => Math.max(0, now - before)));
    return { tokens, usd: null, conversation };
  };
}

function rolloutsSince({ records, at }: Start): string[] {
  const files: string[] = [];
  // Folders are named in the pane's time zone, which need not be ours.
  for (let time = at - DAY_MS; records && time <= Date.now() + DAY_MS; time += DAY_MS) {
    files.push(...pathsIn(join(records, ...new Date(time).toISOString().slice(0, 10).split('-'))));
  }
  return files.filter((file) => createdAt(file) >= at);
}

/** The id that ends the name is a UUID of version 7, which begins with the time. */
const createdAt = (file: string): number =>
  Number.parseInt(basename(file, '.jsonl').slice(-36).replace('-', '').slice(0, 12), 16);
