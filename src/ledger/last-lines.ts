import { plainText } from '../core/text.ts';
import { readBytes, readPart, sizeOf } from './bytes.ts';
import { asWritten } from './markup.ts';
import { MOST_LEDGER_MEGABYTES } from './read.ts';

/** A ledger's last lines, safe to print, read from its end. None if there is no file. */
export function lastLines(file: string, count: number): string[] {
  const size = sizeOf(file) ?? 0;
  if (count <= 0) return [];
  for (
    let length = Math.max(4096, count * 200);
    length < Math.min(size, MOST_LEDGER_MEGABYTES * 2 ** 20);
    length *= 4
  ) {
    const lines = printableLines(readPart(file, size - length, length));
    // The first of them may be the end of a longer line.
    if (lines.length > count) return lines.slice(-count);
  }
  return printableLines(readBytes(file, MOST_LEDGER_MEGABYTES) ?? Buffer.alloc(0)).slice(-count);
}

export function printableLines(bytes: Buffer): string[] {
  const lines = asWritten(plainText(new TextDecoder().decode(bytes))).split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}
