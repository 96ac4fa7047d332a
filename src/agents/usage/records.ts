import { statSync } from 'node:fs';
import { readRange } from '../../files/read.ts';
import { parseTable, type Table, textAt } from '../table.ts';

const CHUNK_BYTES = 4 * 1024 * 1024;

/**
 * Follows files of JSON lines. Each call gives the lines of a file that are complete and new, and
 * that match `wanted`: most of a record is conversation, which is not worth parsing.
 */
export function recordReader(wanted: RegExp): (file: string) => Table[] {
  const places = new Map<string, { inode: number; offset: number; partial: Buffer }>();
  return (file) => {
    const records: Table[] = [];
    try {
      const { size, ino: inode } = statSync(file);
      let place = places.get(file);
      if (place?.inode !== inode || size < place.offset) place = { inode, offset: 0, partial: Buffer.of() };
      places.set(file, place);
      while (place.offset < size) {
        const chunk = readRange(file, place.offset, Math.min(size - place.offset, CHUNK_BYTES));
        if (chunk.length === 0) break;
        const bytes = Buffer.concat([place.partial, chunk]);
        const end = bytes.lastIndexOf('\n') + 1;
        place.offset += chunk.length;
        place.partial = Buffer.from(bytes.subarray(end));
        for (const line of bytes.toString('utf8', 0, end).split('\n')) {
          if (wanted.test(line)) records.push(parseTable(line));
        }
      }
    } catch {
      // Not written yet, or not ours to read: usage stays unknown.
    }
    return records;
  };
}

/** A resumed conversation's record holds the earlier attempts too. */
export const isSince = (record: Table, at: number): boolean =>
  Date.parse(textAt(record, 'timestamp') ?? '') >= at;

/** No amount at all, like an amount of nothing, means that the CLI has not said. */
export const totalOf = (amounts: Iterable<number | null>): number | null =>
  Number([...amounts].reduce<number>((sum, amount) => sum + (amount ?? 0), 0).toFixed(6)) || null;
