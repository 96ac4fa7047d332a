import { failed } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import type { UnitState } from '../../core/unit/states.ts';
import { isAbout } from '../../core/view/about.ts';
import type { FleetView, UnitView } from '../../core/view/types.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { queryRun } from '../fleet.ts';
import { hasReached, whyNever } from '../reached.ts';
import { attentionLines } from '../wording/attention.ts';
import { type Patience, within } from './patience.ts';

/** A state that the unit passed through from `began` on counts too. `tell` hears what it waits for meanwhile. */
type Wish = { unit: string; wanted: UnitState; began: number; tell?(text: string): void };

/** Returns the unit once it has reached a state. Throws where it will not, or not in time. */
export async function waitForUnit(
  fleet: FleetPaths,
  { unit: id, wanted, began, tell }: Wish,
  patience: Patience,
): Promise<UnitView> {
  const isOpenEnded = patience.seconds === undefined;
  let latest: UnitView = await queryRun(fleet, { type: 'detail', unit: id });
  let judged: number | undefined;

  async function judge(unit: UnitView | undefined): Promise<boolean> {
    if (!unit) throw failed(`${id} was dropped, so it will not be ${wanted}.`);
    const moved = unit.since !== judged;
    judged = unit.since;
    latest = unit;
    if (hasReached(unit, wanted)) return true;
    // Under autopilot a unit leaves `rejected` or `stopped` in the step that brought it there.
    const entered = moved && (await queryRun(fleet, { type: 'detail', unit: id })).entered[wanted];
    if (entered && entered >= began) return true;
    const never = whyNever(unit, wanted);
    if (never) throw failed(never);
    return false;
  }

  if (!(await judge(latest))) {
    let told = '';
    const judgeView = async ({ units, attention, run }: FleetView) => {
      if (await judge(units.find((unit) => unit.id === id))) return true;
      const held = attention.find((item) => isAbout(item, id));
      const limited = run.limits.length > 0 && latest.note?.includes('usage limit') && latest.note;
      const waitsFor = held
        ? attentionLines({ attention: [held], units }).join('\n')
        : limited
          ? `${id}: ${limited}`
          : '';
      if (waitsFor && waitsFor !== told && held?.kind !== 'stopped')
        tell?.(`Waiting, and ${held ? 'it needs you' : 'it goes on by itself'}. ${waitsFor}`);
      told = waitsFor;
      // Nothing else would end the wait of a script whose builder has died.
      if (isOpenEnded && latest.awaitsBase && run.baseRed === 'lasting')
        throw failed(
          `${id} waits for BASE to pass the checks, which it does not.\nTo see why: panefleet status`,
        );
      const need = isOpenEnded && attention.find((item) => isAbout(item, id) && item.kind === 'stopped');
      if (!need) return false;
      throw failed(
        `${id} is ${latest.state}, so it will not be ${wanted} by itself: ${need.text}\nFor a fresh ${latest.kind === 'goal' ? 'planner' : 'builder'}: panefleet respawn ${id}`,
      );
    };
    if (!(await within(patience, fleet, judgeView))) {
      const note = latest.note ? ` (${oneLine(latest.note)})` : '';
      throw failed(
        `${id} is not ${wanted} after ${patience.seconds} s: it is ${latest.state}${note}.\nTo see why: panefleet status ${id}`,
      );
    }
  }
  return latest;
}
