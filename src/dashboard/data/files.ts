import { readFileSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { plainText } from '../../core/text.ts';
import type { UnitDetail } from '../../core/view/types.ts';
import { startsEntry } from '../../ledger/entry.ts';
import { followLedger } from '../../ledger/follow.ts';
import { lastLines } from '../../ledger/last-lines.ts';
import type { Loaded } from '../model/page.ts';

const MOST_FILE_BYTES = 16 * 2 ** 20;
const EXCERPT_BYTES = 16_384;
const OUTPUT_EVERY_MS = 200;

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

/** Gives the last lines of some growing files, now and whenever one changes. Returns the function that stops it. */
export function followOutputs(files: string[], show: (outputs: Map<string, string[]>) => void): () => void {
  let stamps = '';
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  async function look(): Promise<void> {
    const now = files.map((file) => statSync(file, { throwIfNoEntry: false })?.size).join();
    if (now !== stamps) {
      stamps = now;
      const read = async (file: string) =>
        [file, await lastLinesOf(file, EXCERPT_BYTES).catch(() => [])] as const;
      const outputs = new Map(await Promise.all(files.map(read)));
      if (!stopped) show(outputs);
    }
    if (!stopped) timer = setTimeout(look, OUTPUT_EVERY_MS);
  }
  void look();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

export const promptOf = (unit: UnitDetail): string => readFileSync(unit.promptFile, 'utf8');

export async function withExcerpt(detail: UnitDetail): Promise<Loaded> {
  const { end, transcript } = detail.attempts.at(-1) ?? {};
  const file = end && end.kind !== 'reported' && !detail.evidence && (detail.errorLog ?? transcript);
  const lines = file ? await lastLinesOf(file, EXCERPT_BYTES).catch(() => []) : [];
  if (lines.some(Boolean)) return { detail, excerpt: { of: detail.errorLog ? 'log' : 'last screen', lines } };
  return { detail, excerpt: { of: 'task', lines: promptOf(detail).slice(0, EXCERPT_BYTES).split('\n') } };
}
