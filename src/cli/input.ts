import { getSystemErrorMap } from 'node:util';
import { badInput, messageOf } from '../core/problem.ts';
import { readBounded } from '../files/read.ts';
import { requireUtf8 } from '../files/utf8.ts';

export const MOST_MB = 4;

/** The text of a file, or of stdin for `-`, exactly as it is. */
export async function readText(file: string, mostMb = MOST_MB): Promise<string> {
  const name = nameOf(file);
  const bytes = await readBounded(file, mostMb * 2 ** 20).catch((error: unknown) => {
    throw unreadable(name, error);
  });
  if (!bytes) {
    throw badInput(
      `${name} is larger than the limit of ${mostMb} MB.\nShorten it, and name the files that hold the rest.`,
    );
  }
  requireUtf8(bytes, name);
  if (bytes.includes(0)) throw badInput(`${name} is not UTF-8 text.\nSave it as UTF-8 and try again.`);
  return bytes.toString();
}

/** The same for a task or a goal, which must say something. */
export async function readWords(file: string, what: 'task' | 'goal'): Promise<string> {
  const words = await readText(file);
  if (/\S/.test(words)) return words;
  throw badInput(`${nameOf(file)} is empty.\nWrite the ${what} in it and try again.`);
}

export const nameOf = (file: string): string => (file === '-' ? 'The standard input' : file);

function unreadable(name: string, error: unknown): Error {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  return badInput(`${name} cannot be read: ${cause}.\nCheck the path and try again.`);
}
