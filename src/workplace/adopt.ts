import { listPanes } from '../panes/launch.ts';
import { endProcesses } from '../panes/processes.ts';
import { hasReported } from '../protocol/attempt-folder.ts';
import { guarded } from '../storage/log.ts';
import { isDevMarker } from './dev.ts';
import { renewCommand } from './folder.ts';
import type { Adopted, AttemptRef } from './interface.ts';
import { folderOf, type Machine } from './places.ts';

export async function adopt({ paths, tmux }: Machine, attempts: AttemptRef[]): Promise<Adopted> {
  const panes = new Map((await listPanes(tmux)).map(({ key, dead, ...pane }) => [pane.marker, pane]));
  const found = attempts.map(async (attempt) => {
    const folder = folderOf(paths, attempt);
    const pane = panes.get(attempt.marker);
    panes.delete(attempt.marker);
    // With no pane it may be launched afresh, so whatever its setup had started goes first.
    if (pane) guarded(`renewing the command of ${attempt.key}`, renewCommand)(folder);
    else await endProcesses({ marker: attempt.marker });
    return { pane, fenced: hasReported(folder) };
  });
  return {
    found: await Promise.all(found),
    strays: [...panes.values()].filter(({ marker }) => !isDevMarker(marker)),
  };
}
