import { existsSync } from 'node:fs';
import { gitDirPointer, usesReftable } from '../git/layout.ts';
import { dropBranchLock } from '../git/locks.ts';
import { closePane } from '../panes/close.ts';
import { type Ended, endProcesses } from '../panes/processes.ts';
import { type AttemptFolder, raiseFence, readBrief } from '../protocol/attempt-folder.ts';
import { guarded, logTrouble } from '../storage/log.ts';
import { worktreeOf } from '../storage/places.ts';
import type { Closing } from './interface.ts';
import { folderOf, type Machine } from './places.ts';
import { completeTranscript } from './transcript.ts';

/** Every close takes this path: the fence, the transcript, the hang-up, then the search for survivors. */
export async function closeAttempt({ paths, tmux }: Machine, attempt: Closing): Promise<Ended> {
  const { run, key, marker, pane, worktree } = attempt;
  const folder = folderOf(paths, attempt);
  try {
    raiseFence(folder);
  } catch (error) {
    // An attempt that never got a folder has no git to stop, and a full disk must not keep a pane open.
    if (pane) logTrouble(`fencing ${key}`, error);
  }
  // The pane may have been started at another path: before a move, or by the original of this copy.
  const root = pane?.marker === marker ? pane : undefined;
  if (pane && !root && hasMoved(folder)) await endProcesses({ marker: pane.marker, root: pane });
  const transcript = paths.transcript(run, key);
  const { transcriptError, ...ended } = await closePane(tmux, { marker, root, transcript });
  if (transcriptError) logTrouble(`saving the transcript of ${key}`, transcriptError);
  guarded(`completing the transcript of ${key}`, completeTranscript)(folder, transcript);
  // Under a reftable, a git that was killed in a commit leaves a lock on every branch of the repository.
  const gitDir = worktree && usesReftable(paths) && gitDirPointer(worktreeOf(paths, worktree));
  if (gitDir && ended.survivors.length === 0)
    await dropBranchLock(paths, worktree.branch, gitDir).catch((error) =>
      logTrouble(`closing ${key}`, error),
    );
  return ended;
}

/** The brief names the journal where it lay at the launch. A copy's original still has it there. */
const hasMoved = (folder: AttemptFolder): boolean =>
  existsSync(folder.brief) && !existsSync(readBrief(folder).journal);
