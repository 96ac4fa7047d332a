import { modeOf } from '../../core/delivery/modes.ts';
import type { FleetView, UnitView } from '../../core/view/types.ts';

/** A head that has passed the checks is called what it is. One that no check has seen is only `built`. */
export const stateWord = ({ state, unchecked }: UnitView): string =>
  state === 'built' && !unchecked ? 'verified' : state;

/** How a run has ended: `all merged, 2 waiting for you`. */
export function outcomeWords({ run, units, attention }: FleetView): string | null {
  if (!run.outcome) return null;
  const end = modeOf(run).guest ? 'delivered' : 'merged';
  const parked = units.filter(({ park }) => park);
  const waiting = parked.filter(({ park }) => park?.class === 'needs-human').length || attention.length;
  const aside = parked.filter(({ park }) => park?.class !== 'needs-human').length;
  const parts = [
    units.some(({ state }) => state === end) ? `all ${end}` : 'nothing left to do',
    waiting > 0 && `${waiting} waiting for you`,
    aside > 0 && `${aside} set aside`,
  ];
  return parts.filter(Boolean).join(', ');
}
