import { statSync } from 'node:fs';
import { readRange } from '../../files/read.ts';
import { parseTable, type Table } from '../table.ts';

const CHUNK_BYTES = 4 * 1024 * 1024;

/**
 * Follows files of JSON lines. Each call gives the lines of a file that are complete and new, and
 * that match `wanted`, which spares parsing the rest.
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
      // Not written yet, or not ours to read: nothing is known of it.
    }
    return records;
  };
}
