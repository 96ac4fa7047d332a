import { badInput } from '../core/problem.ts';
import { MOST_CHECKPOINT_BYTES, missingSections, stampCheckpoint } from '../core/resume-packet.ts';
import { gitState } from '../git/history.ts';
import { readArguments, readInput, report, requireRole, type Worker } from './worker.ts';

export function heartbeat(worker: Worker, args: string[]): void {
  report(worker, { kind: 'heartbeat', note: args.join(' ').slice(0, 1000) });
}

export async function checkpoint(worker: Worker, args: string[]): Promise<void> {
  requireRole(worker, 'builder', 'checkpoint');
  const { file } = readArguments(args, { file: { type: 'string' } }).values;
  if (file === undefined) throw badInput('checkpoint needs --file FILE, or --file - for standard input.');
  const text = await readInput(file, MOST_CHECKPOINT_BYTES);
  if (!text.trim()) throw badInput(`${file} is empty, and the last checkpoint stays.`);
  const git = await gitState(worker.brief.checkout, worker.brief.startSha);
  report(worker, { kind: 'checkpoint', text: stampCheckpoint(text, git, new Date().toISOString()) });
  const missing = missingSections(text);
  console.log(`Checkpoint saved.${missing.length > 0 ? ` It has no ${missing.join(', ')}.` : ''}`);
}

export function usage(worker: Worker, args: string[]): void {
  const { tokens, usd } = readArguments(args, { tokens: { type: 'string' }, usd: { type: 'string' } }).values;
  if (tokens === undefined && usd === undefined) throw badInput('usage needs --tokens N, --usd X, or both.');
  const used = { tokens: amount('--tokens', tokens), usd: amount('--usd', usd) };
  report(worker, { kind: 'usage', ...used, ...(used.usd === null && { unpriced: used.tokens ?? 0 }) });
}

function amount(option: string, text: string | undefined): number | null {
  if (text === undefined) return null;
  const value = text.trim() ? Number(text) : Number.NaN;
  if (Number.isFinite(value) && value >= 0) return value;
  throw badInput(`${option} takes a number that is not negative, not "${text}".`);
}
