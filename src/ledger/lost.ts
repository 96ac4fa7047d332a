import { formatEntry, type LedgerEntry } from './format.ts';
import { asWritten } from './markup.ts';

const TIME = /\d\d:\d\dZ/;
/** Every save checks the whole journal, and formatting is most of that cost. */
const formatted = new WeakMap<LedgerEntry, string>();

/** The entries that a ledger lacks, in order. A line that a person annotated, marked up or wrapped is not lost. */
export function lostEntries(ledger: string, entries: LedgerEntry[]): LedgerEntry[] {
  const lines = ledger.split(/\r\n?|\n/);
  const unclaimed = new Map<string, number>();
  for (const line of lines) unclaimed.set(line, (unclaimed.get(line) ?? 0) + 1);
  const claim = (line: string) => {
    const times = unclaimed.get(line) ?? 0;
    if (times > 0) unclaimed.set(line, times - 1);
    return times > 0;
  };
  const absent = entries.filter((entry) => !claim(lineOf(entry)));
  if (absent.length === 0) return absent;
  const edited = byMinute(lines.map((line) => (claim(line) ? line : '')));
  if (edited.size === 0) return absent;
  const lost = absent.map((entry) => ({ entry, words: wordsOf(lineOf(entry)), isFound: false }));
  // Longest first, or a short entry would claim the annotated line of a longer one.
  for (const item of lost.toSorted((a, b) => b.words.length - a.words.length)) {
    const candidates = edited.get(item.words[0] ?? '') ?? [];
    const index = candidates.findIndex((words) => holdsInOrder(words, item.words));
    item.isFound = index >= 0;
    if (item.isFound) candidates.splice(index, 1);
  }
  return lost.filter(({ isFound }) => !isFound).map(({ entry }) => entry);
}

function lineOf(entry: LedgerEntry): string {
  const line = formatted.get(entry) ?? formatEntry(entry);
  formatted.set(entry, line);
  return line;
}

/** The words of each line that has a time, with those of the lines that it wraps onto. */
function byMinute(lines: string[]): Map<string, string[][]> {
  const found = new Map<string, string[][]>();
  let open: string[] | null = null;
  for (const line of lines) {
    const time = TIME.exec(line)?.[0];
    if (time) {
      open = [];
      if (!found.has(time)) found.set(time, []);
      found.get(time)?.push(open);
    } else if (line.trim() === '') open = null;
    if (open) for (const word of wordsOf(line)) open.push(word);
  }
  return found;
}

const wordsOf = (line: string): string[] => asWritten(line).match(/\d\d:\d\dZ|[\p{L}\p{N}]+/gu) ?? [];

function holdsInOrder(words: string[], wanted: string[]): boolean {
  let next = 0;
  for (const word of words) if (word === wanted[next]) next++;
  return next === wanted.length;
}
