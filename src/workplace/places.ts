import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Config } from '../core/config.ts';
import type { Env } from '../core/words.ts';
import type { Spares } from '../git/spares.ts';
import type { Tmux } from '../panes/connection.ts';
import type { Watcher } from '../panes/watch.ts';
import { type AttemptFolder, attemptFolder } from '../protocol/attempt-folder.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { cacheOf } from './cache.ts';
import type { AttemptRef } from './interface.ts';

export const folderOf = (paths: FleetPaths, { run, key }: AttemptRef): AttemptFolder =>
  attemptFolder(paths.attempt(run, key));

/**
 * The folder of all checkouts that hold no work: those of checks, reviewers and triagers. No run id ends in
 * `.lock`, and unlike a leading dot that keeps no server or test runner from the files.
 */
export const throwaways = (paths: FleetPaths): string => paths.checkouts('scratch.lock');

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

export const noteLeft = ({ owner }: Yard, path: string): void =>
  owner.note(`a checkout has files that cannot be removed; remove them as their owner: ${path}`);

export const sparesOf = (yard: Yard, kind: 'scratch' | 'worktrees'): Spares => ({
  folder: cacheOf(yard.paths)[kind],
  onLeft: (path) => noteLeft(yard, path),
});

/** What the local workplace works with. */
export type Machine = { paths: FleetPaths; tmux: Tmux; watcher: Watcher };
