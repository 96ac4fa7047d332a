import { EventEmitter } from 'node:events';
import { decide } from '../core/decide.ts';
import type { Event } from '../core/events.ts';
import type { Input } from '../core/inputs.ts';
import { failed } from '../core/problem.ts';
import type { Run } from '../core/state.ts';
import { beginStep } from '../core/step.ts';
import type { LedgerEntry } from '../ledger/format.ts';
import { type Entry, type Journal, openJournal, replayJournal } from '../storage/journal.ts';
import { logTrouble } from './log.ts';

/** A run and its journal. Nothing is ever known of the run that is not on the disk. */
export type Store = {
  /** Read it afresh each time: it is rebuilt after a write that failed. */
  readonly run: Run;
  /** The ledger's lines up to when the store was opened. */
  lines: LedgerEntry[];
  /** Decides, stores, then tells the listeners. Throws if the input is refused or cannot be stored. */
  feed(input: Input, request?: string): void;
  /** For what was seen once and will not be seen again: it is fed until it is stored. */
  insist(input: Input): void;
  /** Whether a request has had its effect already. */
  hasDone(request: string): boolean;
  /** Resolves as soon as the run is as `holds` wants it. */
  until(holds: (run: Run) => boolean): Promise<void>;
  onEntry(listener: (entry: Entry) => void): void;
  isInPlace: Journal['isInPlace'];
  close(): void;
};

const REMEMBERED_REQUESTS = 1000;
const RETRY_MS = 1000;
/** A tick comes every second. A gap this long between two inputs means that the machine slept, or all but. */
const SLEPT_MS = 5000;

export function openStore(file: string): Store {
  const lines: LedgerEntry[] = [];
  const requests = new Set<string>();
  const remember = ({ request }: Entry) => {
    if (request) requests.add(request);
    if (requests.size > REMEMBERED_REQUESTS) requests.delete(requests.values().next().value as string);
  };
  const replayed = replayJournal(file, (entry) => {
    remember(entry);
    lines.push(...linesOf(entry));
  });
  const journal = openJournal(file, replayed.size);
  const entries = new EventEmitter<{ entry: [Entry] }>().setMaxListeners(0);
  let { run } = replayed;
  let closed = false;
  let lastFed = Date.now();

  function feed(input: Input, request?: string): void {
    if (closed) throw new Error('The run was closed.');
    // Whichever input is the first after waking, the clock is put right before it is decided.
    const gap = Date.now() - lastFed;
    lastFed += gap;
    if (gap > SLEPT_MS) insist({ type: 'slept', ms: gap });
    if (!journal.isInPlace())
      throw failed(`The journal ${file} was moved or replaced, so nothing was changed.`);
    const step = beginStep(run, Date.now());
    const entry = { at: step.now, request, events: step.events };
    try {
      decide(step, input);
      if (step.events.length === 0) return;
      journal.append(entry);
    } catch (error) {
      if (step.events.length > 0) run = replayJournal(file).run;
      throw error;
    }
    remember(entry);
    entries.emit('entry', entry);
  }

  function insist(input: Input): void {
    try {
      if (!closed) feed(input);
    } catch (error) {
      logTrouble(`recording ${input.type}`, error);
      setTimeout(insist, RETRY_MS, input);
    }
  }

  return {
    get run() {
      return run;
    },
    lines,
    feed,
    insist,
    hasDone: (request) => requests.has(request),
    until: (holds) =>
      new Promise((resolve) => {
        const look = () => {
          if (!holds(run)) return;
          entries.off('entry', look);
          resolve();
        };
        entries.on('entry', look);
        look();
      }),
    onEntry: (listener) => void entries.on('entry', listener),
    isInPlace: journal.isInPlace,
    close() {
      closed = true;
      journal.close();
    },
  };
}

export const linesOf = ({ at, events }: { at: number; events: Event[] }): LedgerEntry[] =>
  events.flatMap((event) => (event.type === 'logged' ? { at, unit: event.unit, text: event.text } : []));
