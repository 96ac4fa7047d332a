import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathsIn, textOf } from '../files/if-there.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import { isRunning, type Root, startTimeOf } from './processes.ts';

/** A person's shell or editor in a checkout. It needs no supervisor, and lapses with its process. */
export type Hold = Root & { checkout: string; what: 'shell' | 'editor' };

/** Returns the function that lets go before the process ends. */
export async function takeHold(state: string, hold: Omit<Hold, 'startedAt'>): Promise<() => void> {
  const file = join(folderIn(state), `${hold.pid}.json`);
  replaceFile(file, JSON.stringify({ ...hold, startedAt: await startTimeOf(hold.pid) }), PRIVATE);
  return () => rmSync(file, { force: true });
}

/** Clears away those that have lapsed. */
export async function liveHolds(state: string): Promise<Hold[]> {
  const live: Hold[] = [];
  for (const file of pathsIn(folderIn(state)).filter((path) => /\/\d+\.json$/.test(path))) {
    const hold = parse(textOf(file));
    if (hold && (await isRunning(hold))) live.push(hold);
    else rmSync(file, { force: true });
  }
  return live;
}

const folderIn = (state: string): string => join(state, '.holds');

/** A power cut may leave one empty. */
function parse(text: string): Hold | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
