import { failureIn } from '../core/ran.ts';
import { openThrowaway, removeThrowaway, throwawaysIn } from '../git/throwaway.ts';
import { ensureWorktree, markSetUp } from '../git/worktree.ts';
import { endProcesses } from '../panes/processes.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { worktreeOf } from '../storage/places.ts';
import type { AttemptRef, CheckoutSpec, Made, Setting } from './interface.ts';
import { runLines, shellLines } from './lines.ts';
import { checkMarker, throwawayOf, throwaways } from './places.ts';

export async function makeCheckout(paths: FleetPaths, spec: CheckoutSpec, setting: Setting): Promise<Made> {
  const { key, sha, worktree } = spec;
  const wanted = { sha, copy: setting.config.copy, signal: setting.signal };
  if (!worktree)
    return { isNew: true, ...(await openThrowaway(paths, { path: throwawayOf(paths, key), ...wanted })) };
  return ensureWorktree(paths, { path: worktreeOf(paths, worktree), ...worktree, ...wanted });
}

export async function setUp(paths: FleetPaths, spec: AttemptRef & { cwd: string }, setting: Setting) {
  const lines = shellLines('setup', setting.config.setup);
  const ran = await runLines(paths, { ...spec, lines, name: `${spec.key}.setup` }, setting);
  if (!failureIn(ran)) markSetUp(spec.cwd);
  return ran;
}

export async function sweep(paths: FleetPaths, live: string[]): Promise<void> {
  const orphans = throwawaysIn(throwaways(paths)).filter((name) => !live.includes(name));
  const clear = async (name: string) => {
    await endProcesses({ marker: checkMarker(paths, name) });
    await removeThrowaway(paths, throwawayOf(paths, name));
  };
  await Promise.all(
    orphans.map((name) => clear(name).catch((error) => logTrouble(`clearing ${name}`, error))),
  );
}
