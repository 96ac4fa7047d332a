import { oneLine } from '../core/text.ts';
import { awaits, GOAL_STATES, STATES, type UnitState } from '../core/unit/states.ts';
import type { UnitView } from '../core/view/types.ts';

/** Whether a unit is in a state, or beyond it on the usual way. */
export function hasReached(unit: UnitView, wanted: UnitState): boolean {
  const { place } = STATES[wanted];
  if (wanted === 'proposed' && unit.state === 'accepted') return true;
  return unit.state === wanted || (place !== null && (STATES[furthest(unit)].place ?? -1) >= place);
}

/** Why waiting longer is no use for a unit that has not reached a state; `null` while it may come. */
export function whyNever({ id, state, park, kind }: UnitView, wanted: UnitState): string | null {
  if (wanted !== 'parked' && GOAL_STATES.includes(wanted) !== (kind === 'goal'))
    return `${id} is ${kind === 'goal' ? 'a' : 'no'} goal, so it will not be ${wanted}.`;
  if (['merged', 'answered', 'accepted', 'declined'].includes(state))
    return `${id} is ${state}, so it will not be ${wanted}.`;
  if (!park) return null;
  return `${id} is parked (${park.class}), so it will not be ${wanted} by itself: ${oneLine(park.why)}\nTo see what it needs: panefleet status ${id}`;
}

/** A unit that waits beside the usual way has come as far as its flags say. One sent back must come again. */
function furthest({ state, flags }: UnitView): UnitState {
  if (STATES[state].place !== null || awaits({ state }, 'builder')) return state;
  if (flags.MERGED) return 'merged';
  if (flags.REVIEWED) return 'reviewed';
  return flags.BUILD_DONE ? 'built' : state;
}
