import { refused } from '../../core/problem.ts';
import { counted } from '../../core/text.ts';
import type { UnitView } from '../../core/view/types.ts';
import { currentUnit, targets } from '../model/selection.ts';
import type { App } from '../model/state.ts';

/** The unit on screen. There must be one. */
export function current(app: App): UnitView {
  const unit = currentUnit(app.state);
  if (!unit) throw refused('No unit is selected. Move to one with j or k.');
  return unit;
}

/** The marked units, or else the one on screen. */
export function chosen(app: App): UnitView[] {
  const units = targets(app.state);
  return units.length > 0 ? units : [current(app)];
}

export const named = (units: UnitView[]): string =>
  units.length === 1 ? `${units[0]?.id}` : counted(units.length, 'unit');
