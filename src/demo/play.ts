import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadDashboard } from '../cli/dashboard.ts';
import { queryRun } from '../cli/fleet.ts';
import { printLines, warn } from '../cli/output.ts';
import { failed } from '../core/problem.ts';
import { followLedger } from '../ledger/follow.ts';
import { checkTmux } from '../panes/client.ts';
import { findFleet } from '../protocol/client.ts';
import { type FleetPaths, fleetPaths } from '../storage/paths.ts';
import { playPerson, queueBacklog } from './person.ts';
import { type Stage, setStage, stageAt } from './stage.ts';

const BANNER = 'DEMO: scripted workers in a throwaway repository. No model is called. q quits.';
const HEADLESS_LIMIT_MS = 5 * 60_000;

/** Plays the demo in the dashboard, or with nobody watching, at full speed. */
export async function playDemo({ watched, keep }: { watched: boolean; keep: boolean }): Promise<void> {
  await checkTmux();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    // A supervisor that is only half started could not be told to stop.
    process.on(name, () => opening.finally(() => process.exit(128 + constants.signals[name])));
  }
  const stage = stageAt(realpathSync(mkdtempSync(join(tmpdir(), 'panefleet-demo-'))), watched);
  process.on('exit', () => strike(stage, keep));
  const opening = open(stage);
  const fleet = await opening;
  const { ledger } = (await queryRun(fleet, { type: 'status' })).run;
  await (watched ? playWatched : playHeadless)(fleet, stage, ledger);
}

async function open(stage: Stage): Promise<FleetPaths> {
  await setStage(stage);
  const fleet = await findFleet(stage.checkout);
  await queueBacklog(fleet);
  return fleet;
}

async function playWatched(fleet: FleetPaths, stage: Stage, ledger: string): Promise<void> {
  const { openDashboard } = loadDashboard();
  const left = new AbortController();
  // Whoever watches may take the story somewhere else, and the fleet is then simply theirs.
  playPerson(fleet, stage, ledger, left.signal).catch(() => {});
  await openDashboard(fleet, { banner: BANNER }).finally(() => left.abort());
}

async function playHeadless(fleet: FleetPaths, stage: Stage, ledger: string): Promise<void> {
  const over = new AbortController();
  const stuck = failed(
    'The demo did not reach its end. The ledger above shows how far it came.\nTo check this machine: panefleet doctor',
  );
  setTimeout(() => over.abort(stuck), HEADLESS_LIMIT_MS).unref();
  const printing = followLedger(ledger, { last: Number.POSITIVE_INFINITY, onLines: printLines });
  try {
    await playPerson(fleet, stage, ledger, over.signal).catch((error: unknown) => {
      throw over.signal.reason ?? error;
    });
  } finally {
    over.abort();
    await printing.close();
  }
}

/** Synchronous, so that it also happens when the process is told to exit. */
function strike(stage: Stage, keep: boolean): void {
  // In a process group of its own, a second Ctrl-C does not cut the stop short.
  const options = {
    cwd: stage.checkout,
    stdio: 'ignore',
    detached: true,
    timeout: 60_000,
  } as SpawnSyncOptions;
  spawnSync(process.execPath, [join(import.meta.dirname, 'panefleet.cjs'), 'stop'], options);
  // tmux leaves its socket behind.
  rmSync(fleetPaths({ root: stage.checkout, commonDir: join(stage.checkout, '.git') }).tmuxSocket, {
    force: true,
  });
  if (keep) warn(`The demo's repository is kept: ${stage.checkout}`);
  else rmSync(stage.dir, { recursive: true, force: true, maxRetries: 5 });
}
