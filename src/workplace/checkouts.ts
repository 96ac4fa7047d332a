import { hasServices } from '../checks/services.ts';
import { checkoutName } from '../core/lookup.ts';
import { failureIn } from '../core/ran.ts';
import type { Kept } from '../core/records.ts';
import { hookSettings } from '../git/hook-settings.ts';
import { notingSetupFiles } from '../git/remade.ts';
import { retireWorktree } from '../git/retire.ts';
import { recordingSetup } from '../git/setup-changes.ts';
import { throwawaySha } from '../git/throwaway.ts';
import type { Safety } from '../git/unsaved.ts';
import { gitVariablesOf } from '../git/variables.ts';
import { ensureWorktree, markSetUp, wasSetUp } from '../git/worktree.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { worktreeOf } from '../storage/places.ts';
import { cacheOf } from './cache.ts';
import { hookLines } from './hook-lines.ts';
import type { AttemptRef, CheckoutSpec, Made, Setting, WorktreeRef } from './interface.ts';
import { runLines } from './lines.ts';
import { setupLines } from './once/setup-lines.ts';
import { settingIn } from './own-checkout.ts';
import { sparesOf, type Yard } from './places.ts';
import { openScratch } from './scratch.ts';
import { beginSetup, leaveSlot } from './teardown.ts';

export async function makeCheckout(paths: FleetPaths, spec: CheckoutSpec, setting: Setting): Promise<Made> {
  const { key, sha, worktree } = spec;
  // The setup and the wall will need this. It is asked while git is busy with the checkout, and they hear of any failure.
  setImmediate(() => hookSettings(paths, setting.env).catch(() => {}));
  if (!worktree) return { isNew: true, ...(await openScratch(paths, checkoutName(key), sha, setting)) };
  const wanted = {
    sha,
    copy: setting.config.copy,
    signal: setting.signal,
    env: gitVariablesOf(setting.env),
    spares: { folder: cacheOf(paths).worktrees },
  };
  return ensureWorktree(paths, { path: worktreeOf(paths, worktree), ...worktree, ...wanted });
}

/** What it starts in the background carries the attempt's marker, and so lives until the attempt is closed. */
export async function setUp(yard: Yard, spec: AttemptRef & { cwd: string }, given: Setting) {
  const { cwd, key, marker } = spec;
  const slot = await beginSetup(yard, spec, given);
  const hooks = await hookLines(yard.paths, given);
  if (hooks.length + given.config.setup.length === 0) {
    markSetUp(cwd);
    return [];
  }
  const setting = settingIn(yard.paths, cwd, given);
  const lines = [...hooks, ...(await setupLines(yard, { ...spec, slot }, setting))];
  const ran = await recordingSetup(cwd, { restore: !throwawaySha(cwd) }, () =>
    notingSetupFiles(cwd, () =>
      runLines(yard.paths, { ...spec, slot, lines, name: `${key}.setup`, keepServices: true }, setting),
    ),
  );
  if (!failureIn(ran)) markSetUp(cwd, { again: await hasServices(marker) });
  // An earlier builder's work may have broken it, and only the next one can mend that.
  else if (wasSetUp(cwd)) return [];
  return ran;
}

export function retire(yard: Yard, worktree: WorktreeRef & Safety): Promise<Kept | null> {
  const path = worktreeOf(yard.paths, worktree);
  async function beforeRemoval(): Promise<boolean> {
    // Should the worktree be kept after all, its next builder needs a setup.
    if (wasSetUp(path)) markSetUp(path, { again: true });
    return leaveSlot(yard, path);
  }
  return retireWorktree(yard.paths, {
    ...worktree,
    path,
    spares: sparesOf(yard, 'worktrees'),
    beforeRemoval,
  });
}
