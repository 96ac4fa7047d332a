import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { badInput, messageOf } from '../core/problem.ts';

export const MOST_MB = 4;

/** The text of a file, or of stdin for `-`, exactly as it is. */
export async function readText(file: string): Promise<string> {
  const name = file === '-' ? 'The standard input' : file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MOST_MB * 2 ** 20) break;
    }
  } catch (error) {
    throw unreadable(name, error);
  }
  if (size > MOST_MB * 2 ** 20) {
    throw badInput(
      `${name} is larger than the limit of ${MOST_MB} MB.\nShorten it, and name the files that hold the rest.`,
    );
  }
  const bytes = Buffer.concat(chunks);
  if (!isUtf8(bytes) || bytes.includes(0))
    throw badInput(`${name} is not UTF-8 text.\nSave it as UTF-8 and try again.`);
  return bytes.toString();
}

function unreadable(name: string, error: unknown): Error {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  return badInput(`${name} cannot be read: ${cause}.\nCheck the path and try again.`);
}
