import { appendFile, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { UnitView } from '../../core/view/types.ts';

/** For each unit, the `since` of the last finished state that the person has seen. */
export type Seen = ReadonlyMap<string, number>;

// Lines are only appended, so two dashboards can share the file. Losing it costs a few marks and no more.
const FILE = 'seen.txt';

export function readSeen(runFolder: string): Seen {
  try {
    const lines = readFileSync(join(runFolder, FILE), 'utf8').matchAll(/^(\S+) (\d+)$/gm);
    return new Map(Array.from(lines, ([, unit = '', since]) => [unit, Number(since)]));
  } catch {
    return new Map();
  }
}

export function addSeen(runFolder: string, seen: Seen, { id, since }: UnitView): Seen {
  appendFile(join(runFolder, FILE), `${id} ${since}\n`, () => {});
  return new Map(seen).set(id, since);
}
