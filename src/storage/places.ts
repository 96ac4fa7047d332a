import { join, resolve } from 'node:path';
import type { Attempt, Run, Unit } from '../core/state.ts';
import { type AttemptFolder, attemptFolder } from '../protocol/attempt-folder.ts';
import type { FleetPaths } from './paths.ts';

// Derived from where the repository is today, never stored, so that it can move.

export const ledgerOf = (paths: FleetPaths, run: Run): string => resolve(paths.root, run.ledger);

export const worktreeOf = (paths: FleetPaths, unit: Unit): string =>
  join(paths.checkouts(unit.home), unit.id);

export const folderOf = (paths: FleetPaths, run: Run, attempt: Attempt): AttemptFolder =>
  attemptFolder(paths.attempt(run.id, attempt.key));

/** The folder of all checkouts that hold no work: those of checks, reviewers and triagers. */
export const throwaways = (paths: FleetPaths): string => paths.checkouts('.throwaway');

export const throwawayOf = (paths: FleetPaths, name: string): string => join(throwaways(paths), name);

export const markerOf = (paths: FleetPaths, { key, reservedAt }: Attempt): string =>
  `${paths.name}-${reservedAt.toString(36)}-${key}`;

/** Marks whatever a check starts in the throwaway checkout of that name. */
export const checkMarker = (paths: FleetPaths, name: string): string => `${paths.name}-${name}`;
