import { basename, join } from 'node:path';
import { pathsIn } from '../../files/if-there.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { readSettings } from '../settings.ts';
import { textAt, textsAt, valueAt } from '../table.ts';
import type { RecordReader, Start } from '../usage/meter.ts';
import { recordReader } from '../usage/records.ts';
import { rolloutReader } from './codex-rollout.ts';
import type { Entry } from './entry.ts';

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

export function codexRecord(start: Start, folder: AttemptFolder): RecordReader {
  const readHead = recordReader(/"session_meta"/);
  const judged = new Set<string>();
  const rollouts: RecordReader[] = [];
  const resumed = start.conversation && findRollout(start.records, start.conversation);
  if (resumed) {
    judged.add(resumed);
    rollouts.push(rolloutReader(resumed, false));
  }

  // Codex picks the id itself. The rollouts of this attempt, its subagents' among them, are those
  // that name the attempt's folder as a workspace root.
  function adopt(file: string): Entry[] {
    const head = judged.has(file) ? undefined : readHead(file)[0];
    if (!head) return [];
    judged.add(file);
    if (!textsAt(head, 'payload', 'runtime_workspace_roots').includes(folder.dir)) return [];
    const id = textAt(head, 'payload', 'source') === 'cli' && textAt(head, 'payload', 'id');
    rollouts.push(rolloutReader(file, !id));
    return id ? [{ at: start.at, kind: 'conversation', id }] : [];
  }

  return () => [...rolloutsSince(start).flatMap(adopt), ...rollouts.flatMap((read) => read())];
}

/** Whether the Codex that lives in this folder is signed in with ChatGPT, and uses that login. */
export function hasChatGptLogin(home: string): boolean {
  const login = readSettings(join(home, 'auth.json'));
  const config = readSettings(join(home, 'config.toml'));
  const provider = textAt(config, 'model_provider') ?? 'openai';
  const usesLogin =
    provider === 'openai' || valueAt(config, 'model_providers', provider, 'requires_openai_auth');
  return Boolean(
    usesLogin && (login.auth_mode ? login.auth_mode === 'chatgpt' : login.tokens && !login.OPENAI_API_KEY),
  );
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
