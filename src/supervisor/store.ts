import { EventEmitter } from 'node:events';
import { decide } from '../core/decide.ts';
import type { Event } from '../core/events.ts';
import type { Input } from '../core/inputs.ts';
import { failed, type Problem } from '../core/problem.ts';
import type { Run } from '../core/state.ts';
import { beginStep } from '../core/step.ts';
import type { LedgerEntry } from '../ledger/format.ts';
import { masked } from '../secrets/known.ts';
import { type Entry, type Journal, openJournal, replayJournal, upgradeJournal } from '../storage/journal.ts';
import { guarded, logTrouble } from '../storage/log.ts';
import { writeSnapshot } from '../storage/snapshot.ts';
import { watchClock } from './clock.ts';
import type { Seats } from './seats.ts';

/** A run and its journal. Nothing is ever known of the run that is not on the disk. */
export type Store = {
  /** Read it afresh each time: it is rebuilt after a write that failed. */
  readonly run: Run;
  /** The ledger's lines so far. */
  lines: LedgerEntry[];
  /** Decides, stores, then tells the listeners. Throws if the input is refused or cannot be stored. */
  feed(input: Input, cause?: string): void;
  /** For what was seen once and will not be seen again: it is fed until it is stored. */
  insist(input: Input): void;
  /** Whether the command or report with this id has had its effect already. */
  hasDone(cause: string): boolean;
  /** Resolves as soon as the run is as `holds` wants it. */
  until(holds: (run: Run) => boolean): Promise<void>;
  onEntry(listener: (entry: Entry) => void): void;
  isInPlace: Journal['isInPlace'];
  /** With a reason, whoever waits fails for it. With none they wait on, and ask the next supervisor when this one has gone. */
  close(why?: Problem): void;
};

const REMEMBERED_CAUSES = 1000;
const RETRY_MS = 1000;
const SNAPSHOT_EVERY_LINES = 2000;

export function openStore(file: string, seats?: Seats): Store {
  upgradeJournal(file);
  const notes = { lines: [] as LedgerEntry[], causes: [] as string[], lastAt: 0, linesSaved: 0 };
  const note = (entry: Entry) => {
    notes.lastAt = entry.at;
    notes.lines.push(...linesOf(entry));
    if (entry.cause) notes.causes.push(entry.cause);
  };
  const replayed = replayJournal(file, note, (saved) => Object.assign(notes, JSON.parse(saved)));
  const journal = openJournal(file, replayed.size);
  const entries = new EventEmitter<{ entry: [Entry]; abandon: [Problem] }>().setMaxListeners(0);
  let { run } = replayed;
  let closed = false;
  let abandoned: Problem | undefined;
  const jumpOfClock = watchClock(notes.lastAt);

  const saveIfDue = guarded('saving a snapshot', (size: number) => {
    if (notes.lines.length - notes.linesSaved < SNAPSHOT_EVERY_LINES) return;
    Object.assign(notes, { linesSaved: notes.lines.length, causes: notes.causes.slice(-REMEMBERED_CAUSES) });
    writeSnapshot(file, { run, size, notes: Buffer.from(JSON.stringify(notes)) });
  });
  saveIfDue(replayed.size);

  function feed(input: Input, cause?: string): void {
    if (closed) throw abandoned ?? new Error('The run was closed.');
    // Whichever input is the first after a jump, the clock is put right before it is decided.
    const ms = jumpOfClock();
    if (ms !== 0) insist({ type: 'clock-jumped', ms });
    if (!journal.isInPlace())
      throw failed(`The journal ${file} was moved or replaced, so nothing was changed.`);
    const step = beginStep(run, Date.now(), seats?.claim);
    const entry = { at: step.now, cause, events: step.events };
    let size: number;
    try {
      decide(step, masked(input));
      if (step.events.length === 0) return;
      size = journal.append(entry);
    } catch (error) {
      if (step.events.length > 0) run = replayJournal(file).run;
      throw error;
    } finally {
      seats?.settle(run.live.size, run.crowded !== null);
    }
    note(entry);
    saveIfDue(size);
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
    lines: notes.lines,
    feed,
    insist,
    hasDone: (cause) => notes.causes.includes(cause, -REMEMBERED_CAUSES),
    until: (holds) =>
      new Promise((resolve, reject) => {
        const look = () => {
          if (!holds(run)) return;
          entries.off('entry', look).off('abandon', reject);
          resolve();
        };
        entries.on('entry', look).on('abandon', reject);
        look();
        if (abandoned) reject(abandoned);
      }),
    onEntry: (listener) => void entries.on('entry', listener),
    isInPlace: journal.isInPlace,
    close(why) {
      closed = true;
      abandoned = why;
      if (why) entries.emit('abandon', why);
      journal.close();
    },
  };
}

export const linesOf = ({ at, events }: { at: number; events: Event[] }): LedgerEntry[] =>
  events.flatMap((event) => (event.type === 'logged' ? { at, unit: event.unit, text: event.text } : []));
