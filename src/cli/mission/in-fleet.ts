import { STATES, type UnitState } from '../../core/unit/states.ts';
import type { Status } from '../../missions/state.ts';
import { type Standing, standing } from '../../missions/status.ts';
import { query } from '../../protocol/client.ts';
import { currentFleet } from '../fleet.ts';

/** `unit` is the state of the unit that it has become. */
export type TrueStanding = Standing & { unit?: UnitState };

/** A fleet keeps the state of its missions in its journal, and writes nothing into a person's checkout. */
export async function withFleet(missions: Standing[]): Promise<TrueStanding[]> {
  if (missions.every(({ status }) => status === 'DONE')) return missions;
  const known = (await query(await currentFleet(), { type: 'missions' })) ?? [];
  const units = new Map(known.map(({ id, state }) => [id, state]));
  return missions.map((mission) => {
    const unit = units.get(mission.id);
    if (!unit) return mission;
    const status = statusOf(unit);
    // One that is open in this checkout is this checkout's, until the fleet has finished it.
    const isFleets = mission.status === 'QUEUED' || mission.status === 'FAILED' || status === 'DONE';
    return isFleets ? { ...mission, status, unit } : mission;
  });
}

export async function trueStanding(checkout: string, id: string): Promise<TrueStanding> {
  const own = standing(checkout, id);
  return (await withFleet([own]))[0] ?? own;
}

function statusOf(state: UnitState): Status {
  if (state === 'parked') return 'BLOCKED';
  if (state === 'queued') return 'QUEUED';
  if (STATES[state].awaits === 'nothing') return 'DONE';
  return STATES[state].pinned ? 'VERIFYING' : 'RUNNING';
}
