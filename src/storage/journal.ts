import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Event, RunStarted } from '../core/events.ts';
import { evolve, newRun } from '../core/evolve/evolve.ts';
import { badInput, failed, messageOf } from '../core/problem.ts';
import type { Run } from '../core/state.ts';
import { oneLine } from '../core/text.ts';
import { readRange } from '../files/read.ts';
import { storeFile } from './files.ts';
import { fromFormat1, type OldEvent } from './format-1.ts';
import { HEADER, JOURNAL_VERSION, versionIn } from './journal-header.ts';
import { fits, type Parts } from './line-schemas.ts';
import { readSnapshot, type Snapshot } from './snapshot.ts';

/** One line of the journal: the events of one decision, stored all or not at all. */
export type Entry = { at: number; cause?: string; events: Event[] };

export type Journal = {
  /** Returns the file's new size. */
  append(entry: Entry): number;
  /** False once the file was moved, replaced, or written to by another. */
  isInPlace(): boolean;
  close(): void;
};

const [NEWLINE, BRACE] = [0x0a, 0x7b];

/** Every line begins `{"sum":"<8 hex digits>",`, the CRC-32 of the rest of it. */
const SUM_BYTES = '{"sum":"00000000",'.length;

export function createJournal(file: string, started: RunStarted, first: Entry): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  storeFile(file, HEADER + lineOf({ at: first.at, started }) + lineOf(first));
}

/**
 * Rebuilds a run, calling `onEntry` for each entry past its snapshot. `size` ends at the last whole line: one that
 * a crash cut short was never acknowledged. Any other damage is refused, and the file is left as it is.
 */
export function replayJournal(
  file: string,
  onEntry?: (entry: Entry) => void,
  onNotes?: (notes: string) => void,
): Snapshot {
  const bytes = readFileSync(file);
  const version = versionOf(file, bytes);
  let { run, size: start = bytes.indexOf(NEWLINE) + 1, notes } = readSnapshot(file, bytes) ?? {};
  if (notes) onNotes?.(notes.toString());
  for (let end = bytes.indexOf(NEWLINE, start); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    try {
      if (
        bytes.toString('latin1', start, start + SUM_BYTES) !== sumOf(bytes.subarray(start + SUM_BYTES, end))
      )
        throw new Error('its checksum does not match');
      // The sum is left out of the JSON, in which each would become a string that V8 keeps in a table.
      bytes[start + SUM_BYTES - 1] = BRACE;
      const stored = JSON.parse(bytes.toString('utf8', start + SUM_BYTES - 1, end));
      if (run) {
        const entry = apply(run, parse('entry', stored), version);
        onEntry?.(entry);
      } else run = newRun(parse('start', stored).started, stored.at);
    } catch (error) {
      throw damaged(file, bytes.toString('latin1', 0, start).split('\n').length, messageOf(error));
    }
    start = end + 1;
  }
  if (!run) throw damaged(file, 2, 'the start of the run is missing');
  return { run, size: start };
}

/** Rewrites a journal of an earlier format, and keeps the old file beside it. Only the supervisor may. */
export function upgradeJournal(file: string): void {
  const version = versionOf(file, readRange(file, 0, 64));
  if (version === JOURNAL_VERSION) return;
  const bytes = readFileSync(file);
  const lines = [HEADER, `${bytes.toString().split('\n', 2)[1]}\n`];
  replayJournal(file, (entry) => lines.push(lineOf(entry)));
  storeFile(file.replace(/jsonl$/, `v${version}.jsonl`), bytes);
  storeFile(file, lines.join(''));
}

/** `append` returns once the entry is on the disk, and leaves none of it there if it throws. */
export function openJournal(file: string, wholeSize: number): Journal {
  const fd = openSync(file, 'a');
  let size = wholeSize;
  if (fstatSync(fd).size > size) ftruncateSync(fd, size);
  const { ino } = fstatSync(fd);
  return {
    isInPlace() {
      const found = statSync(file, { throwIfNoEntry: false });
      return found?.ino === ino && found.size === size;
    },
    append(entry) {
      const line = Buffer.from(lineOf(entry));
      try {
        writeFileSync(fd, line);
        fdatasyncSync(fd);
        size += line.length;
        return size;
      } catch (error) {
        ftruncateSync(fd, size);
        throw failed(
          `The journal cannot be written, so nothing was changed: ${messageOf(error)}\nMend that and try again.`,
        );
      }
    },
    close: () => closeSync(fd),
  };
}

const sumOf = (rest: string | Buffer): string => `{"sum":"${crc32(rest).toString(16).padStart(8, '0')}",`;

function lineOf(entry: object): string {
  const rest = JSON.stringify(entry).slice(1);
  return `${sumOf(rest)}${rest}\n`;
}

function apply(run: Run, entry: Parts['entry'] & { request?: string }, version: number): Entry {
  const events = entry.events.map((stored) => {
    // What an old event is called now depends on the run as the one before it left it.
    const event = parse('event', version === 1 ? fromFormat1(stored as OldEvent, run) : stored);
    evolve(run, event, entry.at);
    return event;
  });
  return { at: entry.at, cause: version === 1 ? entry.request : entry.cause, events };
}

function parse<Name extends keyof Parts>(name: Name, value: unknown): Parts[Name] {
  if (fits(name, value)) return value as Parts[Name];
  throw new Error(`this panefleet knows no such ${name}: ${oneLine(JSON.stringify(value), 300)}`);
}

function versionOf(file: string, bytes: Buffer): number {
  const version = versionIn(bytes.toString('utf8', 0, 64));
  if (version >= 1 && version <= JOURNAL_VERSION) return version;
  if (!(version > JOURNAL_VERSION)) throw damaged(file, 1, "it is not a panefleet journal's header");
  throw badInput(
    `${file} has format version ${version}, and this panefleet reads up to version ${JOURNAL_VERSION}. It was left as it is.\nUpgrade panefleet.`,
  );
}

const damaged = (file: string, line: number, why: string): Error =>
  badInput(
    `The journal ${file} is damaged at line ${line}: ${why}. It was left as it is.\n` +
      'Restore it from a backup, or move its folder away to start a new run; branches and worktrees keep the work.',
  );
