import { join } from 'node:path';
import type { Usage } from '../../core/records.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';

import { readSettings, writeSettings } from '../settings.ts';
import { amountAt, textAt } from '../table.ts';

/** What the attempt has used so far, and the id by which its conversation can be resumed. */
type Metered = Usage & { conversation: string | null };

/** Each call reads only what the CLI has recorded since the last. */
export type Meter = () => Metered;

/** Kept in the attempt's folder, so that a restarted supervisor counts from the same point. */
export type Start = { at: number; checkout: string; conversation: string | null; records: string | null };

export type Metering = { meter(start: Start, folder: AttemptFolder): Meter };

const START = 'start.json';

export function usageMeter(agent: { adapter: Metering }, folder: AttemptFolder): Meter {
  const start = readSettings(join(folder.agent, START));
  const [at, checkout] = [amountAt(start, 'at'), textAt(start, 'checkout')];
  if (at === null || checkout === undefined) return noMeter;
  const [conversation = null, records = null] = [textAt(start, 'conversation'), textAt(start, 'records')];
  return agent.adapter.meter({ at, checkout, conversation, records }, folder);
}

export const noMeter: Meter = () => ({ tokens: null, usd: null, conversation: null });

export function noteStart(folder: AttemptFolder, start: Start): void {
  writeSettings(folder, START, JSON.stringify(start));
}
