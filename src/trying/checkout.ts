import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { personsEnvironment } from '../checks/persons-environment.ts';
import { failed } from '../core/problem.ts';
import type { UnitView } from '../core/view/types.ts';
import type { Env } from '../core/words.ts';
import { type Hold, takeHold } from '../panes/holds.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { ignoringInterrupts } from './interrupts.ts';

/** Its folder, on whichever machine has it. Throws if it has none. */
export function checkoutOf({ id, worktree, host, state, branch, flags, reply }: UnitView): string {
  if (worktree && (host || existsSync(worktree))) return worktree;
  if (worktree)
    throw failed(`The checkout of ${id} was deleted from ${worktree}.\nIts commits are on ${branch}.`);
  // In a pool it goes with each builder's job.
  const again = reply === 'continue' ? ` A builder gets a new one: panefleet reply ${id} TEXT` : '';
  if (flags.WT_CLEAN)
    throw failed(`${id} is ${state}, and its checkout was retired.\nIts commits are on ${branch}.${again}`);
  const next =
    state === 'queued' ? `To start it: panefleet dispatch ${id}` : 'It gets one when its builder starts.';
  throw failed(`${id} has no checkout yet: it is ${state}.\n${next}`);
}

/** Where, and with what environment, a program of the person's runs. */
type Place = { cwd: string; env: Env };

export async function placeOf(fleet: FleetPaths, unit: UnitView): Promise<Place> {
  const cwd = checkoutOf(unit);
  return { cwd, env: await personsEnvironment(fleet, cwd, unit.id, process.env as Env) };
}

/** Gives the terminal to a program, keeps the checkout for as long as that runs, and returns its exit status. */
export async function runHolding(
  fleet: FleetPaths,
  what: Hold['what'],
  [file, ...args]: [string, ...string[]],
  place: Place,
): Promise<number> {
  const letGo = await takeHold(fleet.state, { pid: process.pid, checkout: place.cwd, what });
  const { status, signal, error } = await ignoringInterrupts(() =>
    spawnSync(file, args, { ...place, stdio: 'inherit' }),
  ).finally(letGo);
  if (error) throw failed(`Your ${what}, ${file}, could not be run: ${error.message}\nIs $SHELL right?`);
  return status ?? 128 + (signal ? constants.signals[signal] : 0);
}
