import { join } from 'node:path';
import type { Env } from '../../core/words.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import type { Entry } from '../records/entry.ts';
import { readSettings, writeSettings } from '../settings.ts';
import { amountAt, textAt } from '../table.ts';

/** Kept in the attempt's folder, so that a restarted supervisor counts from the same point. */
export type Start = {
  at: number;
  checkout: string;
  conversation: string | null;
  records: string | null;
  /** The built-in agent that runs, if one does. */
  cli?: string;
  flatRate?: boolean;
  /** The pane's `TZ`. */
  zone?: string;
};

/** Each call gives what the CLI has recorded since the last, in order. The first gives earlier attempts' part too. */
export type RecordReader = () => Entry[];

export type Metering = {
  /** Reads the CLI's own record of the conversation, for usage, questions, limits and the transcript. */
  record?(start: Start, folder: AttemptFolder): RecordReader;
  /** Whether the login that it will use is a subscription, which is not billed by the token. */
  isFlatRate?(env: Env): boolean;
};

const START = 'start.json';

export function noteStart(folder: AttemptFolder, start: Start): void {
  writeSettings(folder, START, JSON.stringify(start));
}

export function readStart(folder: AttemptFolder): Start | null {
  const start = readSettings(join(folder.agent, START));
  const [at, checkout] = [amountAt(start, 'at'), textAt(start, 'checkout')];
  if (at === null || checkout === undefined) return null;
  const [conversation = null, records = null, cli, zone] = ['conversation', 'records', 'cli', 'zone'].map(
    (key) => textAt(start, key),
  );
  return { at, checkout, conversation, records, cli, zone, flatRate: start.flatRate === true };
}
