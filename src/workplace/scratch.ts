import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { slotsOf } from '../checks/slots.ts';
import { checkoutName } from '../core/lookup.ts';
import { pathsIn } from '../files/if-there.ts';
import { isVacant, linkedGitDirs, recordedCheckout } from '../git/layout.ts';
import { litterIn } from '../git/spares.ts';
import { openThrowaway, removeThrowaway, throwawaySha, throwawaysIn } from '../git/throwaway.ts';
import { gitVariablesOf } from '../git/variables.ts';
import { endProcesses } from '../panes/processes.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { cacheOf, dropFromCache } from './cache.ts';
import type { Setting } from './interface.ts';
import {
  formerThrowaways,
  markerIn,
  noteLeft,
  plainName,
  sparesOf,
  throwawayOf,
  throwaways,
  type Yard,
} from './places.ts';
import { leaveSlot } from './teardown.ts';

// The checkouts that hold no work: those of checks, reviewers and triagers.

export const openScratch = (paths: FleetPaths, name: string, sha: string, { config, signal, env }: Setting) =>
  openThrowaway(paths, {
    path: throwawayOf(paths, name),
    sha,
    copy: config.copy,
    signal,
    env: gitVariablesOf(env),
    spares: { folder: cacheOf(paths).scratch },
  });

export async function closeScratch(yard: Yard, path: string): Promise<void> {
  await leaveSlot(yard, path);
  dropInstalled(yard, path);
  const left = await removeThrowaway(yard.paths, path, sparesOf(yard, 'scratch'));
  if (left) noteLeft(yard, left);
}

/** They take longer to delete than all the rest, which the next check should not wait for. What cannot be moved goes with the checkout. */
function dropInstalled(yard: Yard, path: string): void {
  const installed = join(path, 'node_modules');
  if (!throwawaySha(path) || !existsSync(installed)) return;
  const dropped = dropFromCache(yard.paths, [installed]);
  const wasMoved = !existsSync(installed);
  dropped.catch(() => wasMoved && noteLeft(yard, cacheOf(yard.paths).drafts));
}

/** An attempt that was live during an upgrade has its checkout at the former place. */
export async function discardCheckout(yard: Yard, key: string): Promise<void> {
  for (const path of [throwawayOf(yard.paths, checkoutName(key)), join(formerThrowaways(yard.paths), key)])
    await closeScratch(yard, path);
}

export async function sweep(yard: Yard, live: string[]): Promise<void> {
  const { paths } = yard;
  const orphansIn = (folder: string, kept: string[]): string[] =>
    throwawaysIn(folder).flatMap((name) => (kept.includes(name) ? [] : join(folder, name)));
  const orphans = [
    ...orphansIn(throwaways(paths), live.map(checkoutName).map(plainName)),
    ...orphansIn(formerThrowaways(paths), live),
  ];
  const inUse = live.map((key) => throwawayOf(paths, checkoutName(key)));
  const deserted = slotsOf(paths).flatMap(({ checkout }) =>
    isVacant(checkout) && ![...orphans, ...inUse].includes(checkout) ? checkout : [],
  );
  const litter = [
    ...pathsIn(cacheOf(paths).drafts),
    ...litterIn(sparesOf(yard, 'scratch'), inUse),
    ...litterIn(
      sparesOf(yard, 'worktrees'),
      linkedGitDirs(paths).flatMap((gitDir) => recordedCheckout(gitDir) ?? []),
    ),
  ];
  dropFromCache(paths, litter).catch((error) => logTrouble('clearing the cache', error));
  const each = (places: string[], clear: (path: string) => Promise<unknown>) =>
    Promise.all(places.map((path) => clear(path).catch((error) => logTrouble(`clearing ${path}`, error))));

  await each([...orphans, ...deserted], (path) => endProcesses({ marker: markerIn(paths, basename(path)) }));
  await each(orphans, (path) => closeScratch(yard, path));
  await each(deserted, (path) => leaveSlot(yard, path));
}
