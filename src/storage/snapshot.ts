import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import type { Run } from '../core/state.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import { RULES_SUM } from './line-schemas.ts';

/** The run after a journal's first `size` bytes. `notes` are what its writer gathered from the entries so far. */
export type Snapshot = { run: Run; size: number; notes?: Buffer };

/** Only a shortcut: it counts for exactly these bytes under these rules, and may be deleted at any time. */
export function writeSnapshot(file: string, snapshot: Snapshot): void {
  const body = serialize(snapshot);
  const sum = Buffer.alloc(4);
  sum.writeUInt32LE(sumOf(body, readFileSync(file), snapshot));
  replaceFile(`${file}.snapshot`, Buffer.concat([sum, body]), PRIVATE);
}

export function readSnapshot(file: string, journal: Buffer): Snapshot | undefined {
  try {
    const bytes = readFileSync(`${file}.snapshot`);
    const snapshot = deserialize(bytes.subarray(4));
    return bytes.readUInt32LE() === sumOf(bytes.subarray(4), journal, snapshot) ? snapshot : undefined;
  } catch {
    return undefined;
  }
}

const sumOf = (body: Buffer, journal: Buffer, { size }: Snapshot): number =>
  crc32(body, crc32(journal.subarray(0, size), RULES_SUM));
