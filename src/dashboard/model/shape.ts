import { type ListRoom, listRoomOf } from '../diff/room.ts';
import { hoursRows } from '../widgets/hours.ts';
import { type UnitsLayout, unitsLayout } from './layout.ts';
import type { Size } from './page.ts';
import { headerRowsOf } from './panels.ts';
import { queueRows, watchedChecks } from './queue.ts';
import { type State, viewOf } from './state.ts';
import { tiling } from './tiling.ts';

/** All that the frame depends on. Ink draws when this changes, and not for a cursor, a clock or a spinner. */
export type Shape = Size & { headerRows: number } & (
    | { view: 'reader' }
    | ({ view: 'units' } & UnitsLayout)
    | { view: 'timeline'; hours: number }
    | { view: 'queue'; rows: number; outputs: number }
    | { view: 'panes'; across: number; tiles: number }
    | ({ view: 'diff' } & ListRoom)
    | { view: 'welcome'; problem: string | null; ofAll: boolean }
  );

export type DialogShape = Size & { view: 'dialog' };

export function shapeOf(state: State): Shape {
  const common = { ...state.size, headerRows: headerRowsOf(state) };
  const view = viewOf(state);
  if (view === 'welcome') return { ...common, view, problem: state.problem, ofAll: state.fleets !== null };
  if (view === 'units') return { ...common, view, ...unitsLayout(state) };
  if (view === 'timeline')
    return { ...common, view, hours: hoursRows(state.timeline?.hours, common.width, common.height) };
  if (view === 'queue')
    return { ...common, view, rows: queueRows(state), outputs: watchedChecks(state).length };
  if (view === 'panes') {
    const { across, panes } = tiling(state);
    return { ...common, view, across, tiles: panes.length };
  }
  return view === 'diff' ? { ...common, view, ...listRoomOf(state) } : { ...common, view: 'reader' };
}
