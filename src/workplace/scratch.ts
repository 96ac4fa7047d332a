import { basename, join } from 'node:path';
import { slotsOf } from '../checks/slots.ts';
import { removeFolders } from '../files/folders.ts';
import { pathsIn } from '../files/if-there.ts';
import { isVacant } from '../git/layout.ts';
import { givesSpare, strayRecords } from '../git/spares.ts';
import { openThrowaway, removeThrowaway, throwawaysIn } from '../git/throwaway.ts';
import { endProcesses } from '../panes/processes.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Setting } from './interface.ts';
import {
  cacheOf,
  formerThrowaways,
  markerIn,
  plainName,
  throwawayOf,
  throwaways,
  type Yard,
} from './places.ts';
import { leaveSlot } from './teardown.ts';

// The checkouts that hold no work: those of checks, reviewers and triagers.

export const openScratch = (paths: FleetPaths, name: string, sha: string, { config, signal }: Setting) =>
  openThrowaway(paths, {
    path: throwawayOf(paths, name),
    sha,
    copy: config.copy,
    signal,
    spares: cacheOf(paths).spares,
  });

/** Tears down and removes. Nobody waits for the removal of a large checkout. */
export async function closeScratch(yard: Yard, path: string): Promise<void> {
  const { paths, owner } = yard;
  const { spares } = cacheOf(paths);
  await leaveSlot(yard, path);
  const isLarge = givesSpare(spares, path);
  const removal = removeThrowaway(paths, path, spares).then((left) => {
    if (left) owner.note(`a checkout has files that cannot be removed; remove them as their owner: ${left}`);
  });
  if (isLarge) removal.catch((error) => logTrouble(`clearing ${path}`, error));
  else await removal;
}

/** An attempt that was live during an upgrade has its checkout at the former place. */
export async function discardCheckout(yard: Yard, key: string): Promise<void> {
  for (const path of [throwawayOf(yard.paths, key), join(formerThrowaways(yard.paths), key)])
    await closeScratch(yard, path);
}

export async function sweep(yard: Yard, live: string[]): Promise<void> {
  const { paths } = yard;
  const { spares, drafts } = cacheOf(paths);
  const orphansIn = (folder: string, kept: string[]): string[] =>
    throwawaysIn(folder).flatMap((name) => (kept.includes(name) ? [] : join(folder, name)));
  const orphans = [
    ...orphansIn(throwaways(paths), live.map(plainName)),
    ...orphansIn(formerThrowaways(paths), live),
  ];
  const inUse = live.map((key) => throwawayOf(paths, key));
  const deserted = slotsOf(paths).flatMap(({ checkout }) =>
    isVacant(checkout) && ![...orphans, ...inUse].includes(checkout) ? checkout : [],
  );
  const litter = [...pathsIn(drafts), ...strayRecords(spares, inUse)];
  const each = (places: string[], clear: (path: string) => Promise<unknown>) =>
    Promise.all(places.map((path) => clear(path).catch((error) => logTrouble(`clearing ${path}`, error))));

  await each([...orphans, ...deserted], (path) => endProcesses({ marker: markerIn(paths, basename(path)) }));
  await each(litter, (path) => removeFolders([path]));
  await each(orphans, (path) => closeScratch(yard, path));
  await each(deserted, (path) => leaveSlot(yard, path));
}
