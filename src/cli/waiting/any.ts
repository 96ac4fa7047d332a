import { failed, refused } from '../../core/problem.ts';
import type { Attention, FleetView } from '../../core/view/types.ts';
import { fromJournal } from '../../protocol/from-journal.ts';
import { actorIn } from '../../protocol/sender.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { queryRun } from '../fleet.ts';
import { within } from './patience.ts';

type Needs = Pick<FleetView, 'attention' | 'units'>;

/** Returns what needs attention as soon as anything does, leaving out the items with these keys. */
export async function waitForAny(fleet: FleetPaths, except: string[], seconds?: number): Promise<Needs> {
  // A coordinator's loop would spin on what only its person can decide.
  const isOwn = (item: Attention, view: FleetView): boolean =>
    actorIn(process.env, fleet).kind !== 'coordinator' ||
    fromJournal((stored) => stored.isCoordinators(fleet, item, view));
  function judge(view: FleetView): Needs | false {
    const attention = view.attention.filter((item) => !except.includes(item.key) && isOwn(item, view));
    if (attention.length > 0) return { attention, units: view.units };
    if (view.run.outcome)
      throw refused(`The run is over (${view.run.outcome}).\nFor how it went: panefleet report`);
    return false;
  }
  const found = judge(await queryRun(fleet, { type: 'status' })) || (await within({ seconds }, fleet, judge));
  if (found) return found;
  throw failed(`Nothing needs attention after ${seconds} s.\nTo see the fleet: panefleet status`);
}
