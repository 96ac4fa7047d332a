import type { QueueItem } from '../../core/queue/view-types.ts';
import { BORDER, headerRowsOf } from './panels.ts';
import type { State } from './state.ts';

/** The fewest rows in which a check's output is worth showing. */
const OUTPUT_ROWS = 5;

/** The row of the queue that has the cursor: the one that it was put on, or the selected unit's, or the first. */
export function currentCheck({ fleet, check, selected }: State): QueueItem | undefined {
  const items = fleet?.queue.items ?? [];
  return (
    items.find(({ key }) => key === check) ??
    items.find(({ units }) => units.includes(selected ?? '')) ??
    items[0]
  );
}

export function queueRows({ fleet, size }: State): number {
  const rows = (fleet?.queue.items.length ?? 0) + (fleet?.queue.held ? 1 : 0);
  return Math.max(1, Math.min(rows, Math.floor(size.height / 4)));
}

/** The running checks whose output is on screen: as many as fit, and always the one under the cursor. */
export function watchedChecks(state: State): QueueItem[] {
  const running = state.fleet?.queue.items.filter((item) => item.running) ?? [];
  const room = state.size.height - headerRowsOf(state) - 1 - queueRows(state) - BORDER;
  const most = Math.max(1, Math.floor(room / (OUTPUT_ROWS + BORDER)));
  const cursor = currentCheck(state);
  const first = Math.max(0, running.findIndex(({ key }) => key === cursor?.key) + 1 - most);
  return running.slice(first, first + most);
}
