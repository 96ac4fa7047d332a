import { join, resolve } from 'node:path';
import type { Attempt, Run } from '../core/state.ts';
import type { FleetPaths } from './paths.ts';

// Derived from where the repository is today, never stored, so that it can move.

export const ledgerOf = (paths: FleetPaths, run: Run): string => resolve(paths.root, run.ledger);

export const worktreeOf = (paths: FleetPaths, { home, unit }: { home: string; unit: string }): string =>
  join(paths.checkouts(home), unit);

export const markerOf = (
  paths: FleetPaths,
  { key, reservedAt }: Pick<Attempt, 'key' | 'reservedAt'>,
): string => `${paths.name}-${reservedAt.toString(36)}-${key}`;
