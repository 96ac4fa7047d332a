import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { badInput, failed, messageOf } from '../core/problem.ts';
import { replaceFile } from '../files/replace.ts';

/** A file of the checkout, or `null` if there is none. */
export function readBytes(checkout: string, path: string, mostBytes: number): Buffer | null {
  const file = join(checkout, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile()) throw badInput(`${path} is not a file. Put the file back in its place.`);
  if (stats.size > mostBytes)
    throw badInput(`${path} is over the limit of ${mostBytes / 1024} KiB. Shorten it.`);
  return readFileSync(file);
}

/** The caller holds the lock. */
export function writeText(checkout: string, path: string, text: string): void {
  try {
    replaceFile(join(checkout, path), text, { flush: 'file', alone: true });
  } catch (error) {
    throw failed(`Could not write ${path}, which is as it was: ${messageOf(error)}`);
  }
}
