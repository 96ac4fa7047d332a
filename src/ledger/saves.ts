import { type FSWatcher, realpathSync, statSync, watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { readPart } from './bytes.ts';

/** Editors empty, move or delete a file on the way to saving it. This long without a change, they are done. */
const SETTLE_MS = 500;
/** For what sends no event: a network file system, a folder that is gone, a system out of watches. */
const POLL_MS = 3000;
const OPENING_BYTES = 4096;

type Saves = {
  /** Looks now, without waiting for an event. Says whether the file had changed. */
  refresh: () => boolean;
  /** Resolves once no save looks half done. */
  settled: () => Promise<void>;
  /** Takes these bytes as the caller's own append, unless the file also changed in some other way. */
  appended: (length: number) => void;
  close: () => Promise<void>;
};

type Stamp = { inode: number; size: number; changed: number; opening: string };

/**
 * Calls `onSave` whenever a file changes, however it is saved. Where `onSave` returns false, because
 * the save looks half done, it is called again with `settled` once the file has been left alone.
 */
export function watchSaves(path: string, onSave: (settled: boolean) => boolean): Saves {
  const file = resolve(path);
  let seen = stampOf(file);
  let settling: NodeJS.Timeout | undefined;
  let watching: { places: string; watchers: FSWatcher[] } | undefined;
  let closed = false;

  function refresh(): boolean {
    const stamp = stampOf(file);
    if (closed || JSON.stringify(stamp) === JSON.stringify(seen)) return false;
    seen = stamp;
    clearTimeout(settling);
    settling = onSave(false) ? undefined : setTimeout(settle, SETTLE_MS);
    return true;
  }

  function settle(): void {
    settling = undefined;
    if (!refresh() && !closed) onSave(true);
  }

  /** A watch on the file alone ends with a save by rename, so it is on the folder, and on that of a link's target. */
  function rewatch(): void {
    const files = [...new Set([file, attempt(() => realpathSync(file)) ?? file])];
    const folders = files.map((name) => dirname(name));
    const identities = folders
      .map((folder) => attempt(() => statSync(folder)))
      .map((stats) => stats && [stats.ino, stats.birthtimeMs]);
    const places = JSON.stringify([files, identities]);
    if (closed || places === watching?.places) return;
    unwatch();
    const names = files.map((name) => basename(name));
    const heard = (_: string, name: string | null) => (name === null || names.includes(name)) && refresh();
    // The poll covers for a watch that failed.
    const watchers = folders.flatMap(
      (folder) => attempt(() => watch(folder, heard).on('error', () => {})) ?? [],
    );
    watching = { places, watchers };
  }

  function unwatch(): void {
    for (const watcher of watching?.watchers ?? []) watcher.close();
  }

  rewatch();
  const poll = setInterval(() => {
    rewatch();
    refresh();
  }, POLL_MS);

  return {
    refresh,
    async settled() {
      refresh();
      // A file that never stops changing must not hold a command up for ever.
      for (let looks = 0; settling && !closed && looks < 10; looks++) await sleep(SETTLE_MS / 4);
    },
    appended(length) {
      const stamp = stampOf(file);
      if (!stamp || stamp.size !== (seen?.size ?? 0) + length) return;
      if (!seen) rewatch();
      if (!seen || (stamp.inode === seen.inode && stamp.opening.startsWith(seen.opening))) seen = stamp;
    },
    async close() {
      closed = true;
      clearInterval(poll);
      clearTimeout(settling);
      unwatch();
    },
  };
}

/** File times tick only every few milliseconds; the opening bytes catch one digit changed within a tick. */
function stampOf(file: string): Stamp | null {
  const stats = attempt(() => statSync(file, { throwIfNoEntry: false }));
  if (!stats) return null;
  const opening = stats.isFile() ? attempt(() => readPart(file, 0, OPENING_BYTES).toString('latin1')) : '';
  return { inode: stats.ino, size: stats.size, changed: stats.ctimeMs, opening: opening ?? '' };
}

function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
