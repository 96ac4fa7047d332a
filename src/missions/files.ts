import { isUtf8 } from 'node:buffer';
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { badInput, failed, messageOf } from '../core/problem.ts';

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

export function textOf(bytes: Buffer, path: string): string {
  if (!isUtf8(bytes)) throw badInput(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return new TextDecoder().decode(bytes);
}

/**
 * By rename, so that a reader or a crash meets the old file or the new one. The caller holds the lock,
 * so the draft needs only one name, and the next write reuses one that a crash left.
 */
export function replaceFile(checkout: string, path: string, text: string): void {
  const file = join(checkout, path);
  const draft = join(dirname(file), `.${basename(file)}.draft`);
  try {
    writeFileSync(draft, text, { flush: true, mode: statSync(file, { throwIfNoEntry: false })?.mode });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw failed(`Could not write ${path}, which is as it was: ${messageOf(error)}`);
  }
}
