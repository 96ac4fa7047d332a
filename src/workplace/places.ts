import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Config } from '../core/config.ts';
import type { Env } from '../core/words.ts';
import type { Tmux } from '../panes/connection.ts';
import type { Watcher } from '../panes/watch.ts';
import { type AttemptFolder, attemptFolder } from '../protocol/attempt-folder.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { AttemptRef } from './interface.ts';

export const folderOf = (paths: FleetPaths, { run, key }: AttemptRef): AttemptFolder =>
  attemptFolder(paths.attempt(run, key));

/**
 * The folder of all checkouts that hold no work: those of checks, reviewers and triagers. No run id ends in
 * `.lock`, and unlike a leading dot that keeps no server or test runner from the files.
 */
export const throwaways = (paths: FleetPaths): string => paths.checkouts('scratch.lock');

/** What is kept to make checkouts quickly. It lies beside them, since a rename or a clone needs the same disk. */
export function cacheOf(paths: FleetPaths) {
  const folder = paths.checkouts('cache.lock');
  return { outputs: join(folder, 'outputs'), spares: join(folder, 'spares'), drafts: join(folder, 'drafts') };
}

/** Where earlier releases kept them, under their names as given. */
export const formerThrowaways = (paths: FleetPaths): string => paths.checkouts('.throwaway');

export const throwawayOf = (paths: FleetPaths, name: string): string =>
  join(throwaways(paths), plainName(name));

/** Tools build patterns from the path that they run in. The hash keeps apart names that come out alike. */
export const plainName = (name: string): string =>
  `${name.replace(/[^a-z\d]+/gi, '-')}-${createHash('sha256').update(name).digest('hex').slice(0, 8)}`.replace(
    /^-/,
    '',
  );

/** Marks whatever a check starts in the throwaway checkout of that name. */
export const checkMarker = (paths: FleetPaths, name: string): string => markerIn(paths, plainName(name));

/** The same, for one who knows only what the checkout's folder is called. */
export const markerIn = (paths: FleetPaths, folderName: string): string => `${paths.name}-${folderName}`;

/** The run, for what a workplace does unasked or after it has answered: a teardown, or a removal. */
export type Owner = { config(): Config; env(unit: string | null): Env; note(text: string): void };

/** What making and removing checkouts works with. */
export type Yard = { paths: FleetPaths; owner: Owner };

/** What the local workplace works with. */
export type Machine = { paths: FleetPaths; tmux: Tmux; watcher: Watcher };
