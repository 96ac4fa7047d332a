import { readFileSync, statSync } from 'node:fs';
import { badInput, messageOf } from '../core/problem.ts';
import { readRange } from '../files/read.ts';

/** The whole of a file that a person keeps, or `null` if there is none. */
export function readBytes(file: string, mostMegabytes: number): Buffer | null {
  const size = sizeOf(file);
  if (size === null) return null;
  if (size > mostMegabytes * 2 ** 20) {
    throw badInput(
      `${file} is larger than the limit of ${mostMegabytes} MB. Check that it is the right file, or shorten it.`,
    );
  }
  return reading(file, () => readFileSync(file));
}

export function sizeOf(file: string): number | null {
  const stats = reading(file, () => statSync(file, { throwIfNoEntry: false }));
  if (stats && !stats.isFile())
    throw badInput(`${file} is not a regular file. Name a file, or move this out of the way.`);
  return stats?.size ?? null;
}

export const readPart = (file: string, start: number, length: number): Buffer =>
  reading(file, () => readRange(file, start, length));

function reading<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw badInput(`${file} cannot be read (${messageOf(error)}). Check its path and permissions.`);
  }
}
