import { readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { plainText } from '../../core/text.ts';
import type { UnitDetail } from '../../core/view/types.ts';
import { startsEntry } from '../../ledger/entry.ts';
import { followLedger } from '../../ledger/follow.ts';
import { lastLines } from '../../ledger/last-lines.ts';
import type { Loaded } from '../model/page.ts';

const MOST_FILE_BYTES = 16 * 2 ** 20;
const EXCERPT_BYTES = 16_384;

/** Gives the last lines of the ledger, now and whenever it changes. */
export function ledgerLines(
  file: string,
  last: number,
  show: (lines: string[]) => void,
): { close(): Promise<void> } {
  let lines: string[] = [];
  const onLines = (added: string[]): void => {
    // Anything but entries is an edit, which can be anywhere in the file.
    const appended = lines.length === 0 || added.every(startsEntry);
    lines = appended ? lines.concat(added).slice(-last) : lastLines(file, last);
    show(lines);
  };
  return followLedger(file, { last, onLines });
}

/** A log or a transcript; of a huge one, the end. */
export async function lastLinesOf(path: string, most = MOST_FILE_BYTES): Promise<string[]> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const { buffer } = await file.read(Buffer.alloc(Math.min(size, most)), {
      position: Math.max(0, size - most),
    });
    const lines = plainText(new TextDecoder().decode(buffer)).trimEnd().split('\n');
    return size > most ? lines.with(0, `… the start is left out. All of it is in ${path}`) : lines;
  } finally {
    await file.close();
  }
}

export const promptOf = (unit: UnitDetail): string => readFileSync(unit.promptFile, 'utf8');

export async function withExcerpt(detail: UnitDetail): Promise<Loaded> {
  const transcript = detail.attempts.findLast((attempt) => attempt.transcript)?.transcript;
  const screen = transcript ? await lastLinesOf(transcript, EXCERPT_BYTES).catch(() => []) : [];
  if (screen.some(Boolean)) return { detail, excerpt: { of: 'transcript', lines: screen } };
  return { detail, excerpt: { of: 'task', lines: promptOf(detail).slice(0, EXCERPT_BYTES).split('\n') } };
}
