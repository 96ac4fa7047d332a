import { readFileSync, statSync } from 'node:fs';
import { badInput, messageOf } from '../core/problem.ts';
import { utf8Text } from '../files/utf8.ts';

const MOST_MB = 4;

/** The text of a file that belongs to a plan, or `null` if there is none. */
export function textIfThere(file: string): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return null;
  if (stats.size > MOST_MB * 2 ** 20)
    throw badInput(`${file} is larger than the limit of ${MOST_MB} MB.\nShorten it, or move it elsewhere.`);
  return utf8Text(bytesOf(file), file);
}

function bytesOf(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw badInput(`${file} cannot be read (${messageOf(error)}).\nCheck its permissions.`);
  }
}
