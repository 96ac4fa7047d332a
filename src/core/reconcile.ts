import type { Effect } from './effects.ts';
import type { Input } from './inputs.ts';
import { branchOf } from './lookup.ts';
import type { PaneRef } from './records.ts';
import type { Attempt, Run } from './state.ts';
import { isPinned } from './unit/states.ts';

/** What makes the running effects the due ones. A lane is taken until the effect that was called off has ended. */
export function changeLanes<Running extends { id: string }>(
  lanes: Map<string, Running>,
  due: Effect[],
): { callOff: Running[]; start: Effect[] } {
  const wanted = new Set(due.map(effectId));
  return {
    callOff: [...lanes.values()].filter(({ id }) => !wanted.has(id)),
    start: due.filter(({ lane }) => !lanes.has(lane)),
  };
}

export const effectId = (effect: Effect): string => JSON.stringify(effect);

/** What a new supervisor makes of a live attempt, once its spool is read. With `null`, it is launched afresh. */
export function adoption(
  { key, pane }: Attempt,
  found: { pane: PaneRef | undefined; fenced: boolean },
): Input | null {
  if (found.pane) return { type: 'launched', attempt: key, pane: found.pane };
  return pane || found.fenced ? { type: 'vanished', attempt: key, withServer: true } : null;
}

/** The branches that have to stay where they are. */
export const pinsOf = (run: Run): { unit: string; branch: string; pinned: string }[] =>
  [...run.units.values()].flatMap((unit) =>
    unit.head && isPinned(unit) ? { unit: unit.id, branch: branchOf(unit), pinned: unit.head.sha } : [],
  );
