import { join } from 'node:path';
import { textOf } from '../files/if-there.ts';
import { replaceFile } from '../files/replace.ts';

const FILE = 'looked.txt';

/** When a person was last at a dashboard of the run; `null` if nobody has been. */
export const lastLooked = (runFolder: string): number | null => Number(textOf(join(runFolder, FILE))) || null;

export function markLooked(runFolder: string, at: number): void {
  try {
    replaceFile(join(runFolder, FILE), `${at}\n`);
  } catch {
    // On a full disk the next digest begins too early, which is no reason to fail a key.
  }
}
