import { freeSlot, noteOwed, type Owed, type Slot, slotEnv, slotOf } from '../checks/slots.ts';
import { messageOf } from '../core/problem.ts';
import { describeFailure } from '../core/ran.ts';
import { serially } from '../core/serially.ts';
import type { Env } from '../core/words.ts';
import { isVacant } from '../git/layout.ts';
import { openThrowaway, removeThrowaway } from '../git/throwaway.ts';
import { endProcesses } from '../panes/processes.ts';
import type { Setting } from './interface.ts';
import { runLines, shellLines } from './lines.ts';
import { settingIn } from './own-checkout.ts';
import { checkMarker, throwawayOf, type Yard } from './places.ts';

/** Nothing calls a teardown off, so this is also the longest that `stop` waits for one. */
const MOST_MINUTES = 5;

/**
 * Call it before setup runs in a checkout. Returns the variables of its slot. A teardown is owed
 * from now on, and one that was owed already is run first, so that the two always take turns.
 */
export function beginSetup(
  yard: Yard,
  { run, cwd }: { run: string; cwd: string },
  setting: Setting,
): Promise<Env> {
  return serially(`teardown of ${cwd}`, async () => {
    await tearDown(yard, cwd);
    const own = await slotEnv(yard.paths, cwd, setting.unit);
    noteOwed(yard.paths, cwd, { run, sha: setting.baseSha });
    return own;
  });
}

/** Call it before a checkout goes, or once it has gone. Its slot is free afterwards, however the teardown went. Returns whether one ran. */
export function leaveSlot(yard: Yard, checkout: string): Promise<boolean> {
  return serially(`teardown of ${checkout}`, async () => {
    const ran = await tearDown(yard, checkout);
    freeSlot(yard.paths, checkout);
    return ran;
  });
}

async function tearDown(yard: Yard, checkout: string): Promise<boolean> {
  const slot = slotOf(yard.paths, checkout);
  if (!slot?.owed || yard.owner.config().teardown.length === 0) return false;
  const faults = await runTeardown(yard, slot, slot.owed).catch((error) => [
    `the teardown could not run: ${messageOf(error)}`,
  ]);
  const whose = slot.unit ? `, for ${slot.unit}` : '';
  for (const fault of faults)
    yard.owner.note(`in slot ${slot.number}${whose}, ${fault}. Undo its setup by hand`);
  noteOwed(yard.paths, checkout, undefined);
  return true;
}

async function runTeardown({ paths, owner }: Yard, slot: Slot, { run, sha }: Owed): Promise<string[]> {
  const config = owner.config();
  const name = `teardown.${slot.number}`;
  const marker = checkMarker(paths, name);
  // A crash may have cut an earlier try short.
  await endProcesses({ marker });
  const isGone = isVacant(slot.checkout);
  const cwd = isGone ? throwawayOf(paths, name) : slot.checkout;
  try {
    if (isGone) await openThrowaway(paths, { path: cwd, sha, copy: config.copy });
    const checkMinutes = Math.min(config.limits.checkMinutes ?? Infinity, MOST_MINUTES);
    const unit = slot.unit || null;
    const setting = settingIn(paths, cwd, {
      config: { ...config, limits: { ...config.limits, checkMinutes } },
      env: owner.env(unit),
      unit,
      baseSha: sha,
      signal: new AbortController().signal,
    });
    const lines = shellLines('teardown', config.teardown);
    const own = await slotEnv(paths, slot.checkout, unit);
    const ran = await runLines(paths, { run, name, cwd, marker, lines, slot: own }, setting);
    return ran.flatMap((each) =>
      each.outcome === 'passed' ? [] : `${describeFailure(each)} (log: ${each.log})`,
    );
  } finally {
    if (isGone) await removeThrowaway(paths, cwd);
  }
}
