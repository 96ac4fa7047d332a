import { type FSWatcher, readdirSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../core/paths.ts';
import type { Repository } from './repository.ts';

const SETTLE_MS = 50;
const BLIND_MS = 2000;

/**
 * Calls back soon after any branch or tag may have moved.
 * It watches folders, not refs, so their number hardly matters. Returns the function that stops it.
 */
export function watchRefs(repo: Repository, onChange: () => void): () => void {
  const targets = [
    join(repo.commonDir, 'packed-refs'),
    join(repo.commonDir, 'reftable', 'tables.list'),
    ...['heads', 'tags'].map((name) => join(repo.commonDir, 'refs', name)),
  ];
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  function schedule(delayMs: number): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      arm();
      onChange();
    }, delayMs);
  }

  function notice(path: string): void {
    const matters = targets.some((target) => isWithin(path, target) || isWithin(target, path));
    if (matters && !path.endsWith('.lock')) schedule(SETTLE_MS);
  }

  function watchFolder(dir: string): void {
    try {
      const watcher = watch(dir, (_, name) => notice(join(dir, name ?? '.')));
      watchers.push(watcher.on('error', () => schedule(BLIND_MS)));
      if (!targets.some((target) => isWithin(dir, target))) return;
      for (const entry of readdirSync(dir, { withFileTypes: true })) {
        if (entry.isDirectory()) watchFolder(join(dir, entry.name));
      }
    } catch (error) {
      // A missing folder is announced by its parent. Where the system has no watches left, we poll.
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'ENOENT' && code !== 'ENOTDIR') schedule(BLIND_MS);
    }
  }

  // Git removes and remakes ref folders as it packs refs, so the watches are set anew after each change.
  function arm(): void {
    const old = watchers;
    watchers = [];
    const ways = targets.flatMap((target) => wayDown(repo.commonDir, target));
    for (const dir of new Set(ways)) watchFolder(dir);
    for (const watcher of old) watcher.close();
  }

  arm();
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}

const wayDown = (top: string, path: string): string[] =>
  path.length <= top.length ? [top] : [...wayDown(top, dirname(path)), path];
