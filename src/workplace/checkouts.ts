import { basename, join } from 'node:path';
import { hasServices } from '../checks/services.ts';
import { failed } from '../core/problem.ts';
import { failureIn } from '../core/ran.ts';
import { notingSetupFiles } from '../git/remade.ts';
import { recordingSetup } from '../git/setup-changes.ts';
import { openThrowaway, removeThrowaway, throwawaySha, throwawaysIn } from '../git/throwaway.ts';
import { ensureWorktree, markSetUp, wasSetUp } from '../git/worktree.ts';
import { endProcesses } from '../panes/processes.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { worktreeOf } from '../storage/places.ts';
import type { AttemptRef, CheckoutSpec, Made, Setting } from './interface.ts';
import { runLines, shellLines } from './lines.ts';
import { formerThrowaways, markerIn, plainName, throwawayOf, throwaways } from './places.ts';

export async function makeCheckout(paths: FleetPaths, spec: CheckoutSpec, setting: Setting): Promise<Made> {
  const { key, sha, worktree } = spec;
  const wanted = { sha, copy: setting.config.copy, signal: setting.signal };
  if (!worktree)
    return { isNew: true, ...(await openThrowaway(paths, { path: throwawayOf(paths, key), ...wanted })) };
  return ensureWorktree(paths, { path: worktreeOf(paths, worktree), ...worktree, ...wanted });
}

/** What it starts in the background carries the attempt's marker, and so lives until the attempt is closed. */
export async function setUp(paths: FleetPaths, spec: AttemptRef & { cwd: string }, setting: Setting) {
  const { cwd, key, marker } = spec;
  const lines = shellLines('setup', setting.config.setup);
  if (lines.length === 0) {
    markSetUp(cwd);
    return [];
  }
  const ran = await recordingSetup(cwd, { restore: !throwawaySha(cwd) }, () =>
    notingSetupFiles(cwd, () =>
      runLines(paths, { ...spec, lines, name: `${key}.setup`, keepServices: true }, setting),
    ),
  );
  if (!failureIn(ran)) markSetUp(cwd, { again: await hasServices(marker) });
  // An earlier builder's work may have broken it, and only the next one can mend that.
  else if (wasSetUp(cwd)) return [];
  return ran;
}

/** An attempt that was live during an upgrade has its checkout at the former place. */
export async function discardCheckout(paths: FleetPaths, key: string): Promise<void> {
  for (const path of [throwawayOf(paths, key), join(formerThrowaways(paths), key)]) await remove(paths, path);
}

export async function sweep(paths: FleetPaths, live: string[]): Promise<void> {
  const orphansIn = (folder: string, kept: string[]): string[] =>
    throwawaysIn(folder).flatMap((name) => (kept.includes(name) ? [] : join(folder, name)));
  const clear = async (path: string) => {
    await endProcesses({ marker: markerIn(paths, basename(path)) });
    await remove(paths, path);
  };
  const orphans = [
    ...orphansIn(throwaways(paths), live.map(plainName)),
    ...orphansIn(formerThrowaways(paths), live),
  ];
  await Promise.all(
    orphans.map((path) => clear(path).catch((error) => logTrouble(`clearing ${path}`, error))),
  );
}

async function remove(paths: FleetPaths, path: string): Promise<void> {
  const left = await removeThrowaway(paths, path);
  if (left)
    logTrouble(`clearing ${path}`, failed(`another user's files are left in ${left}. Delete it by hand.`));
}
