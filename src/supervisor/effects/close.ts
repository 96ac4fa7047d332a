import type { Attempt } from '../../core/state.ts';
import { removeThrowaway } from '../../git/throwaway.ts';
import { closePane } from '../../panes/close.ts';
import { raiseFence } from '../../worker/attempt-folder.ts';
import { logTrouble } from '../log.ts';
import { folderOf, markerOf, throwawayOf } from '../places.ts';
import type { Performer } from './perform.ts';

/** Every close takes this path: the fence, the transcript, the hang-up, then verified closure. */
export async function closeAttempt(
  { paths, store, tmux, workers, heads }: Performer,
  attempt: Attempt,
): Promise<void> {
  const { key, pane } = attempt;
  const marker = markerOf(paths, attempt);
  try {
    raiseFence(folderOf(paths, store.run, attempt));
  } catch (error) {
    // An attempt that never got a folder has no git to stop, and a full disk must not keep a pane open.
    if (pane) logTrouble(`fencing ${key}`, error);
  }
  // In a copy of the repository, the journal's pid is the original's worker.
  const root = pane?.marker === marker ? pane : undefined;
  const { survivors, transcriptError } = await closePane(tmux, {
    marker,
    root,
    transcript: paths.transcript(store.run.id, key),
  });
  if (transcriptError) logTrouble(`saving the transcript of ${key}`, transcriptError);
  workers.lastLook(key);
  // A verdict on a branch that has moved must be void before it can count.
  if (attempt.role === 'reviewer') await heads.check();
  store.feed({ type: 'closure', attempt: key, survivors });
  if (attempt.sha !== null && survivors.length === 0) await removeThrowaway(paths, throwawayOf(paths, key));
}
