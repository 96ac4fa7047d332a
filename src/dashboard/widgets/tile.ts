import type { PaneView } from '../../core/view/types.ts';
import { tiling } from '../model/tiling.ts';
import { type Line, listRow, slice, span } from '../text/line.ts';
import { activityMark, age } from './marks.ts';
import type { Area, Widget } from './widget.ts';

/** The tile at one place of the grid. */
export const tile =
  (place: number): Widget =>
  (state, area) => {
    const { panes, first } = tiling(state);
    const pane = panes[place];
    if (!pane) return { rows: [] };
    const selected = pane.key === state.tile;
    const click = { kind: 'tile', key: pane.key, unit: pane.unit } as const;
    const name = `${selected ? '▸ ' : ''}${state.marked.has(pane.unit) ? '*' : ''}${pane.unit}`;
    const shown = paneRows(pane, area);
    const count = state.fleet?.panes.length ?? 0;
    const where = selected && count > panes.length ? ` · ${first + place + 1} of ${count}` : '';
    return {
      title: [span(name, selected ? 'accent bold inverse' : 'bold', click)],
      corner: [activityMark(pane.activity), span(` ${age(area.now - pane.since)}`, 'dim')],
      footer: [span(`${pane.role} ${pane.attempt}${where}`, 'dim')],
      rows: Array.from({ length: area.height }, (_, row) =>
        listRow(shown[row] ?? [], area.width, false, click),
      ),
    };
  };

export const noTiles: Widget = () => ({
  title: [span('Panes', 'bold')],
  rows: [[span('No pane is live. Each agent that runs gets a tile here.', 'dim')]],
});

/** The end of a pane's screen, where an agent does its talking. */
export function paneRows(pane: PaneView, { width, height, screens }: Area): Line[] {
  const screen = screens.get(pane.key);
  if (!pane.id) return [[span('Preparing its checkout.', 'dim')]];
  if (!screen) return [];
  if (screen.length === 0) return [[span('No output yet.', 'dim')]];
  return screen.slice(Math.max(0, screen.length - height)).map((row) => slice(row, 0, width));
}
