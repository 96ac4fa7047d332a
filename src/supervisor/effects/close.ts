import { existsSync } from 'node:fs';
import { messageOf } from '../../core/problem.ts';
import type { Attempt } from '../../core/state.ts';
import { removeThrowaway } from '../../git/throwaway.ts';
import { closePane } from '../../panes/close.ts';
import { endProcesses } from '../../panes/processes.ts';
import { type AttemptFolder, raiseFence, readBrief } from '../../protocol/attempt-folder.ts';
import { folderOf, markerOf, throwawayOf } from '../../storage/places.ts';
import { logTrouble } from '../log.ts';
import type { Performer } from './perform.ts';

/** Every close takes this path: the fence, the transcript, the hang-up, then verified closure. */
export async function closeAttempt(
  { paths, store, tmux, workers, heads }: Performer,
  attempt: Attempt,
): Promise<void> {
  const { key, pane } = attempt;
  const marker = markerOf(paths, attempt);
  const folder = folderOf(paths, store.run, attempt);
  try {
    raiseFence(folder);
  } catch (error) {
    // An attempt that never got a folder has no git to stop, and a full disk must not keep a pane open.
    if (pane) logTrouble(`fencing ${key}`, error);
  }
  // The pane may have been started at another path: before a move, or by the original of this copy.
  const root = pane?.marker === marker ? pane : undefined;
  if (pane && !root && hasMoved(folder)) await endProcesses({ marker: pane.marker, root: pane });
  const { survivors, transcriptError } = await closePane(tmux, {
    marker,
    root,
    transcript: paths.transcript(store.run.id, key),
  }).catch((error) => {
    store.feed({ type: 'closure', attempt: key, survivors: [], trouble: messageOf(error) });
    throw error;
  });
  if (transcriptError) logTrouble(`saving the transcript of ${key}`, transcriptError);
  workers.lastLook(key);
  // A verdict on a branch that has moved must be void before it can count.
  if (attempt.role === 'reviewer') await heads.check();
  store.feed({ type: 'closure', attempt: key, survivors });
  if (attempt.sha !== null && survivors.length === 0) await removeThrowaway(paths, throwawayOf(paths, key));
}

/** The brief names the journal where it lay at the launch. A copy's original still has it there. */
const hasMoved = (folder: AttemptFolder): boolean =>
  existsSync(folder.brief) && !existsSync(readBrief(folder).journal);
