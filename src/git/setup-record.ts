import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../files/replace.ts';
import { gitDirPointer, readLine } from './layout.ts';

/** What `setup` did to a checkout, as far as git would show it. */
export type SetupRecord = {
  /** Untracked files, and folders with a slash at the end. They stay its own, whatever is written to them. */
  made: string[];
  /** Tracked files, each with the fingerprint of what it wrote there. */
  rewrote: [path: string, fingerprint: string][];
  /** Those of both kinds that a builder has committed, and has been asked about. */
  asked: string[];
};

const RECORD = 'panefleet-setup.json';

export function readSetupRecord(checkout: string): SetupRecord {
  const gitDir = gitDirPointer(checkout);
  const text = gitDir && readLine(join(gitDir, RECORD));
  return text ? JSON.parse(text) : { made: [], rewrote: [], asked: [] };
}

export function writeSetupRecord(checkout: string, record: SetupRecord): void {
  const gitDir = gitDirPointer(checkout);
  if (gitDir) replaceFile(join(gitDir, RECORD), JSON.stringify(record));
}

/** The tracked files that now hold just what setup wrote. */
export const asSetupLeft = (checkout: string, { rewrote }: SetupRecord): string[] =>
  rewrote.flatMap(([path, known]) => (fingerprintOf(join(checkout, path)) === known ? path : []));

/** `null` for a folder, as a submodule is. */
export function fingerprintOf(file: string): string | null {
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (!found) return 'deleted';
  if (!found.isFile()) return found.isSymbolicLink() ? `link ${readlinkSync(file)}` : null;
  return `${found.mode & 0o100} ${createHash('sha256').update(readFileSync(file)).digest('hex')}`;
}
