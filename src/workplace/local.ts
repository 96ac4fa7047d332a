import { HEADS } from '../git/branches.ts';
import { fastForward } from '../git/fast-forward.ts';
import { gitState } from '../git/history.ts';
import { wasMovedIn } from '../git/moves.ts';
import { whatWasSetAside } from '../git/set-aside.ts';
import { capturePane } from '../panes/capture.ts';
import type { Tmux } from '../panes/connection.ts';
import { previewPanes } from '../panes/preview.ts';
import { startWatcher } from '../panes/watch.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { worktreeOf } from '../storage/places.ts';
import { adopt } from './adopt.ts';
import { check } from './check.ts';
import { makeCheckout, retire, setUp } from './checkouts.ts';
import { closeAttempt } from './close.ts';
import { writeAnswers } from './folder.ts';
import type { Workplace } from './interface.ts';
import { launch, requireReady } from './launch.ts';
import { allWorktrees, diskTaken, emptyCache, moveCheckouts } from './left-behind.ts';
import { localVisiting } from './local-visiting.ts';
import { observe } from './observe.ts';
import { settingIn } from './own-checkout.ts';
import { folderOf, type Owner } from './places.ts';
import { fullDisk } from './room.ts';
import { prepareSandbox } from './sandbox.ts';
import { discardCheckout, sweep } from './scratch.ts';

/** One pane is a preview, and many are tiles. */
const PREVIEW_EVERY_MS = 200;
const TILES_EVERY_MS = 500;

/** The workplace of this machine. */
export function localWorkplace(paths: FleetPaths, tmux: Tmux, owner: Owner): Workplace {
  const watcher = startWatcher(tmux, (error) => logTrouble('watching the panes', error));
  const machine = { paths, tmux, watcher };
  const visiting = localVisiting(machine);
  const yard = { paths, owner };
  return {
    ...visiting,
    requireReady: async (agent, setting) => requireReady(paths, agent, setting),
    prepareSandbox: async (setting) => prepareSandbox(paths, setting),
    checkout: (...args) => makeCheckout(paths, ...args),
    setUp: (...args) => setUp(yard, ...args),
    gitState,
    launch: (spec, setting) =>
      launch(machine, spec, settingIn(paths, spec.brief.checkout, setting, spec.agent)),
    adopt: (attempts) => adopt(machine, attempts),
    observe: (...args) => observe(machine, ...args),
    tell: async (attempt, answers) => writeAnswers(folderOf(paths, attempt), answers),
    screen: ({ marker }, colour) => capturePane(tmux, marker, { colour }),
    streamScreens(attempts, onFrame) {
      const keys = new Map(attempts.map(({ marker, key }) => [marker, key]));
      return previewPanes(tmux, watcher, {
        markers: [...keys.keys()],
        everyMs: attempts.length === 1 ? PREVIEW_EVERY_MS : TILES_EVERY_MS,
        onFrame: (marker, text) => onFrame(keys.get(marker) ?? '', text),
      });
    },
    close: (...args) => closeAttempt(machine, ...args),
    discard: ({ key }) => discardCheckout(yard, key),
    check: (...args) => check(yard, ...args),
    fastForward: (worktree, sha) => fastForward(worktreeOf(paths, worktree), worktree.branch, sha),
    wasMovedIn: (worktree, from, to) =>
      wasMovedIn(worktreeOf(paths, worktree), HEADS + worktree.branch, from, to),
    async retire(worktree) {
      const why = await visiting.visitor(worktree);
      if (why) return { why, failed: false, visited: true };
      return retire(yard, worktree);
    },
    setAside: async (worktree) => whatWasSetAside(worktreeOf(paths, worktree)),
    sweep: (live) => sweep(yard, live),
    worktrees: () => allWorktrees(paths),
    diskTaken: () => diskTaken(paths),
    moveCheckouts: (place) => moveCheckouts(paths, place),
    emptyCache: () => emptyCache(yard),
    fullDisk: async (said) => fullDisk(paths, said),
  };
}
