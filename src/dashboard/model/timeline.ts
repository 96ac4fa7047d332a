import type { Cap } from '../../core/records.ts';
import type { AttemptView, Timeline } from '../../core/view/types.ts';

/** Time as columns: the first starts at `start`, and each is `step` long. `end` is the last thing that happened. */
export type Scale = { start: number; step: number; end: number; columns: number };

/** The step is a round number of seconds, so that the bars grow in place and are seldom redrawn. */
export function scaleOf({ attempts }: Timeline, columns: number, now: number): Scale {
  const start = attempts.reduce((first, { startedAt }) => Math.min(first, startedAt), now);
  const end = attempts.reduce((last, { closedAt }) => Math.max(last, closedAt ?? now), start);
  const needed = (end - start + 1) / columns / 1000;
  const seconds = STEPS.find((step) => step >= needed) ?? Math.ceil(needed / 3600) * 3600;
  return { start, end, columns, step: seconds * 1000 };
}

const STEPS = [
  0.1, 0.2, 0.3, 0.5, 1, 1.5, 2, 3, 4, 6, 9, 12, 18, 24, 30, 45, 60, 90, 120, 180, 270, 360, 540, 720, 1080,
  1800,
];

export const columnOf = ({ start, step }: Scale, time: number): number => Math.floor((time - start) / step);

/** The most panes that were live at once within each column. */
export function peaks(attempts: AttemptView[], scale: Scale): number[] {
  const changes = attempts
    .flatMap(({ startedAt, closedAt }) => [
      { at: startedAt, by: 1 },
      ...(closedAt ? [{ at: closedAt, by: -1 }] : []),
    ])
    .sort((a, b) => a.at - b.at || a.by - b.by);
  const most: number[] = [];
  let live = 0;
  for (const { at, by } of [...changes, { at: scale.end, by: 0 }]) {
    const column = columnOf(scale, at);
    while (most.length <= column) most.push(live);
    live += by;
    most[column] = Math.max(most[column] ?? 0, live);
  }
  return most;
}

/** The cap on all panes together, as it stood at the end of each column. */
export function capsOver({ caps }: Timeline, { start, step, columns }: Scale): number[] {
  return Array.from({ length: columns }, (_, column) => {
    const cap = (caps.findLast(({ at }) => at < start + (column + 1) * step) ?? caps[0])?.cap;
    return cap ? allPanes(cap) : 0;
  });
}

const allPanes = ({ builders, reviewers, total }: Cap): number => total ?? (builders ?? 0) + (reviewers ?? 0);
