import {
  chmodSync,
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

export type ReplaceOptions = {
  /** Without it, a file keeps the mode that it has. */
  mode?: number;
  /** Makes missing folders, with this mode. */
  folderMode?: number;
  /** After a power cut, `file` leaves the old content or the new one, and `folder` the new one. */
  flush?: 'file' | 'folder';
  /** Nobody else writes this file meanwhile, so the next write can reuse a draft that a crash left. */
  alone?: boolean;
};

export const PRIVATE = { mode: 0o600, folderMode: 0o700 };

/** Writes by rename, so that a reader, a crash or a full disk meets the old file or the new one, whole. */
export function replaceFile(file: string, content: string | Buffer, options: ReplaceOptions = {}): void {
  const draft = draftOf(file, options);
  try {
    writeFileSync(draft.path, content, draft.options);
    draft.publish();
  } catch (error) {
    draft.abandon(error);
  }
}

/** The same for content that takes too long to wait for. `write` is called as `writeFile` would be. */
export async function replaceFileBy(
  file: string,
  write: (draft: string, options: { mode?: number; flush: boolean }) => Promise<void>,
  options: ReplaceOptions = {},
): Promise<void> {
  const draft = draftOf(file, options);
  await write(draft.path, draft.options).then(draft.publish).catch(draft.abandon);
}

/** Puts the names in a folder on the disk. */
function flushFolder(folder: string): void {
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

let drafts = 0;

function draftOf(file: string, { mode, folderMode, flush, alone }: ReplaceOptions) {
  const folder = dirname(file);
  if (folderMode) mkdirSync(folder, { recursive: true, mode: folderMode });
  const path = join(folder, `.${basename(file)}${alone ? '' : `.${process.pid}-${drafts++}`}.tmp`);
  const kept = mode ? undefined : statSync(file, { throwIfNoEntry: false })?.mode;
  return {
    path,
    options: { mode: mode ?? kept, flush: Boolean(flush) },
    publish(): void {
      // The umask may have narrowed it.
      if (kept) chmodSync(path, kept);
      renameSync(path, file);
      if (flush === 'folder') flushFolder(folder);
    },
    abandon(error: unknown): never {
      rmSync(path, { force: true });
      throw error;
    },
  };
}
