import { join } from 'node:path';
import type { Tmux } from '../panes/connection.ts';
import type { Watcher } from '../panes/watch.ts';
import { type AttemptFolder, attemptFolder } from '../protocol/attempt-folder.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { AttemptRef } from './interface.ts';

export const folderOf = (paths: FleetPaths, { run, key }: AttemptRef): AttemptFolder =>
  attemptFolder(paths.attempt(run, key));

/** The folder of all checkouts that hold no work: those of checks, reviewers and triagers. */
export const throwaways = (paths: FleetPaths): string => paths.checkouts('.throwaway');

export const throwawayOf = (paths: FleetPaths, name: string): string => join(throwaways(paths), name);

/** Marks whatever a check starts in the throwaway checkout of that name. */
export const checkMarker = (paths: FleetPaths, name: string): string => `${paths.name}-${name}`;

/** What the local workplace works with. */
export type Machine = { paths: FleetPaths; tmux: Tmux; watcher: Watcher };
