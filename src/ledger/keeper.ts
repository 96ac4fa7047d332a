import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../core/problem.ts';
import type { Cap } from '../core/records.ts';
import { refuseUtf16 } from '../files/utf8.ts';
import { readBytes } from './bytes.ts';
import { dayOf, formatEntries, formatHeader, type LedgerEntry, lineEndingOf } from './format.ts';
import { findHeader, type Header, parseHeader } from './header.ts';
import { lostEntries } from './lost.ts';
import { MOST_LEDGER_MEGABYTES } from './read.ts';
import { watchSaves } from './saves.ts';
import { writeCap } from './write-cap.ts';

const RETRY_MS = 1000;
/** A stash that is popped changes the file, and is noticed at once. This is for one that is dropped. */
const STASH_RETRY_MS = 10_000;

type CapReading = { cap: Cap } | { problem: string };

type LedgerKeeper = {
  append: (entries: LedgerEntry[]) => void;
  setCap: (cap: Cap) => void;
  /** Takes in any save that has not been noticed yet. Cheap when there is none. */
  refresh: () => CapReading;
  /** Resolves once no save looks half done. */
  settled: () => Promise<void>;
  close: () => Promise<void>;
};

type Options = {
  file: string;
  /** What to write when the file is missing or empty. */
  header: () => Header;
  /** Whether what the file has lost lies in a stash, which could not be popped over a mended file. */
  isStashed?: () => boolean;
  /** Every entry of the journal so far. */
  entries: LedgerEntry[];
  /** Called on each change of the reading after the first, which `refresh` gives. */
  onCap: (reading: CapReading) => void;
};

/** How the file ends, which is all that an append needs to know of it. */
type Ending = { day: string | null; lineEnding: string; isOpen: boolean };

/** Keeps a ledger in step with the journal while a person edits it. No fault of the file is ever thrown. */
export function keepLedger({ file, header, isStashed, entries, onCap }: Options): LedgerKeeper {
  const journal = [...entries];
  /** How many of the journal's entries the file was last known to have. */
  let written = 0;
  /** `null` while the file is in the middle of a save, is stashed or cannot be written: appends then wait. */
  let ending: Ending | null = null;
  /** A cap that was set and is not in the file yet. */
  let owedCap: Cap | null = null;
  let reading: CapReading = { problem: `${file} has not been read yet.` };
  let listener: Options['onCap'] | undefined;
  let retry: NodeJS.Timeout | undefined;
  const saves = watchSaves(file, reconcile);

  /** Reads the whole file and mends it. Says false where that must wait for a save to end. */
  function reconcile(settled: boolean): boolean {
    clearTimeout(retry);
    ending = null;
    let found = reading;
    let isDone = true;
    let ledger: string | undefined;
    try {
      const bytes = readBytes(file, MOST_LEDGER_MEGABYTES) ?? Buffer.alloc(0);
      // Lines of UTF-8 at its end would make it readable in neither encoding.
      refuseUtf16(bytes, file);
      ledger = bytes.toString();
      const isEmpty = ledger.trim() === '';
      const isWhole = settled || (!isEmpty && ledger.endsWith('\n'));
      if (isWhole || hasWholeHeader(ledger)) found = capIn(isEmpty ? formatHeader(header()) : ledger, file);
      isDone = isWhole && restore(ledger, settled);
      if (isDone && owedCap) {
        writeCap(file, owedCap, header());
        found = { cap: owedCap };
        owedCap = null;
      }
    } catch (error) {
      if (ledger === undefined) found = { problem: messageOf(error) };
      retryLater();
    }
    announce(owedCap ? { cap: owedCap } : found);
    return isDone;
  }

  function restore(ledger: string, settled: boolean): boolean {
    const lost = lostEntries(ledger, journal);
    // Lines that were there may yet come with the rest of the save.
    if (!settled && lost.length > journal.length - written) return false;
    const isEmpty = ledger.trim() === '';
    // The person's own new cap is written all the same.
    if ((isEmpty || lost.length > 0) && !owedCap && isStashed?.()) {
      retryLater(STASH_RETRY_MS);
      return true;
    }
    if (isEmpty) mkdirSync(dirname(file), { recursive: true });
    write(endingOf(ledger), lost, isEmpty ? [formatHeader(header())] : []);
    return true;
  }

  function write({ day, lineEnding, isOpen }: Ending, added: LedgerEntry[], opening: string[] = []): void {
    const lines = [...opening, ...formatEntries(added, day)];
    const last = added.at(-1);
    ending = null;
    if (lines.length > 0) {
      const text = (isOpen ? lineEnding : '') + lines.join(lineEnding) + lineEnding;
      appendFileSync(file, text);
      saves.appended(Buffer.byteLength(text));
    }
    ending = { day: last ? dayOf(last.at) : day, lineEnding, isOpen: isOpen && lines.length === 0 };
    written = journal.length;
  }

  function retryLater(delayMs = RETRY_MS): void {
    clearTimeout(retry);
    retry = setTimeout(() => saves.refresh() || reconcile(true), delayMs);
  }

  function announce(next: CapReading): void {
    if (JSON.stringify(next) === JSON.stringify(reading)) return;
    reading = next;
    listener?.(next);
  }

  reconcile(true);
  listener = onCap;

  return {
    append(added) {
      // Before the look at the file, which may call back and append in turn: the order is the journal's.
      for (const entry of added) journal.push(entry);
      saves.refresh();
      try {
        if (ending) write(ending, journal.slice(written));
      } catch {
        retryLater();
      }
    },
    setCap(cap) {
      owedCap = cap;
      reconcile(true);
    },
    refresh() {
      saves.refresh();
      return reading;
    },
    settled: saves.settled,
    async close() {
      listener = undefined;
      saves.refresh();
      if (!ending) reconcile(true);
      clearTimeout(retry);
      await saves.close();
    },
  };
}

function capIn(ledger: string, file: string): CapReading {
  try {
    const { wip } = parseHeader(ledger, file);
    if (wip) return { cap: wip };
    return {
      problem: `The header of ${file} gives no cap. Add "WIP: builders=3 reviewers=1", or run: panefleet wip --builders 3`,
    };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

function hasWholeHeader(ledger: string): boolean {
  const block = findHeader(ledger);
  return block !== null && block.start + block.text.length < ledger.length;
}

function endingOf(ledger: string): Ending {
  const days = ledger.match(/(?<=^## )\d{4}-\d\d-\d\d/gm);
  return {
    day: days?.at(-1) ?? null,
    lineEnding: lineEndingOf(ledger),
    isOpen: ledger !== '' && !ledger.endsWith('\n'),
  };
}
