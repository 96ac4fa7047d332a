import { Problem } from '../core/problem.ts';
import { readBytes, readPart, sizeOf } from './bytes.ts';
import { printableLines } from './last-lines.ts';
import { MOST_LEDGER_MEGABYTES } from './read.ts';
import { watchSaves } from './saves.ts';

const NEWLINE = 10;
const OVERLAP_BYTES = 512;

/** Gives a ledger's `last` lines at once, then each line that is new, however the file is saved or made again. */
export function followLedger(
  file: string,
  { last, onLines }: { last: number; onLines: (lines: string[]) => void },
): { close: () => Promise<void> } {
  const whole = () => readBytes(file, MOST_LEDGER_MEGABYTES) ?? Buffer.alloc(0);
  const first = whole();
  /** The file as last seen, kept as bytes so that following a long ledger starts at once. */
  let held = [first];
  let offset = first.length;
  /** Lines already given that the file no longer has. When they come back, they are not news. */
  const gone = new Map<string, number>();

  function give(bytes: Buffer): void {
    const lines = printableLines(bytes).filter((line) => {
      const times = gone.get(line) ?? 0;
      if (times > 1) gone.set(line, times - 1);
      else gone.delete(line);
      return times === 0;
    });
    if (lines.some((line) => line.trim() !== '')) onLines(lines);
  }

  function readAppended(): boolean {
    const end = held.at(-1)?.subarray(-OVERLAP_BYTES);
    const size = sizeOf(file) ?? 0;
    if (end?.at(-1) !== NEWLINE || size <= offset || size > MOST_LEDGER_MEGABYTES * 2 ** 20) return false;
    const bytes = readPart(file, offset - end.length, size - offset + end.length);
    if (!bytes.subarray(0, end.length).equals(end) || bytes.at(-1) !== NEWLINE) return false;
    // A copy, so that the overlap is not held on to.
    const added = Buffer.from(bytes.subarray(end.length));
    held.push(added);
    offset += added.length;
    give(added);
    return true;
  }

  function readAgain(settled: boolean): boolean {
    const bytes = whole();
    if (!settled && bytes.at(-1) !== NEWLINE) return false;
    for (const line of printableLines(Buffer.concat(held))) gone.set(line, (gone.get(line) ?? 0) + 1);
    held = [bytes];
    offset = bytes.length;
    give(bytes);
    return true;
  }

  function catchUp(settled: boolean): boolean {
    try {
      return readAppended() || readAgain(settled);
    } catch (error) {
      // A file that cannot be read for now has no news, and the next change is looked at again.
      if (error instanceof Problem) return true;
      throw error;
    }
  }

  onLines(printableLines(first.subarray(startOfLast(first, last))));
  const saves = watchSaves(file, catchUp);
  if ((sizeOf(file) ?? 0) !== offset) catchUp(true);
  return {
    close() {
      // The last lines of a run are written just before its follower stops.
      saves.refresh();
      return saves.close();
    },
  };
}

function startOfLast(bytes: Buffer, count: number): number {
  let start = bytes.length;
  for (let lines = 0; lines < count && start > 0; lines++)
    start = start > 1 ? bytes.lastIndexOf(NEWLINE, start - 2) + 1 : 0;
  return start;
}
