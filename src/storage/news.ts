import { existsSync, readdirSync, statSync } from 'node:fs';
import type { Event } from '../core/events.ts';
import { badInput } from '../core/problem.ts';
import { type News, newsOf } from '../core/view/news.ts';
import { readRange } from '../files/read.ts';
import { currentRun } from './files.ts';
import { JOURNAL_VERSION, versionIn } from './journal-header.ts';
import type { FleetPaths } from './paths.ts';

export type Told = { cursor: string; at: number; run: string } & News;

/**
 * Returns a function that gives what has happened since it was last called: first all of the current run, or all
 * after the cursor. It reads only the journals, so no supervisor's life or death can cause a gap or a repeat.
 */
export function followNews(paths: FleetPaths, cursor?: string): () => Told[] {
  const [, named, count] = /^(\w[\w.-]*):(\d{1,15})$/.exec(cursor ?? '') ?? [];
  let reader = named && existsSync(paths.journal(named)) ? readRun(paths, named) : null;
  const known = reader?.next() ?? [];
  if (cursor !== undefined && !(reader && Number(count) <= known.length))
    throw badInput(
      `No event of this repository has that cursor.\nGive one as printed, or leave out --after.`,
    );
  let first = known.slice(Number(count));

  return () => {
    // Asked first: once another run is current, the one before it gets no more lines.
    const current = currentRun(paths);
    let told = first.concat(reader?.next() ?? []);
    first = [];
    while (current !== null && reader?.run !== current) {
      reader = readRun(paths, (reader && runBetween(paths, reader.run, current)) ?? current);
      told = told.concat(reader.next());
    }
    return told;
  };
}

function readRun(paths: FleetPaths, run: string): { run: string; next(): Told[] } {
  const file = paths.journal(run);
  const parked = new Set<string>();
  let [offset, count] = [0, 0];

  function next(): Told[] {
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= offset) return [];
    const bytes = readRange(file, offset, size - offset);
    // A line with no end is still being written, or will be cut off by the next supervisor.
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    offset += whole.length;
    return whole
      .toString()
      .split('\n')
      .slice(0, -1)
      .flatMap((line) => {
        const { at, events = [] } = parse(file, line);
        return events
          .flatMap((event) => newsOf(event, parked) ?? [])
          .map((news) => ({ cursor: `${run}:${++count}`, at, run, ...news }));
      });
  }
  return { run, next };
}

function parse(file: string, line: string): { at: number; events?: Event[] } {
  const version = versionIn(line);
  if (version && version !== JOURNAL_VERSION)
    throw badInput(
      `${file} has format version ${version}.\n${version < JOURNAL_VERSION ? 'To bring it up to date: panefleet resume' : 'Upgrade panefleet.'}`,
    );
  try {
    return JSON.parse(line);
  } catch {
    throw badInput(`The journal ${file} is damaged.\nFor where: panefleet status`);
  }
}

/** The first run that began after one and before another. */
function runBetween(paths: FleetPaths, earlier: string, later: string): string | undefined {
  const startOf = (run: string): number =>
    existsSync(paths.journal(run))
      ? Number(/"at":(\d+)/.exec(readRange(paths.journal(run), 0, 200).toString())?.[1])
      : Number.NaN;
  return readdirSync(paths.state)
    .filter((run) => startOf(run) > startOf(earlier) && startOf(run) < startOf(later))
    .sort((a, b) => startOf(a) - startOf(b))[0];
}
