import { hasCursor, qualified } from '../model/fleets.ts';
import { tiling } from '../model/tiling.ts';
import { listRow, span } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { workerName } from './hosts.ts';
import { isToRead, itemSection } from './item.ts';
import { activityMark, age } from './marks.ts';
import { paneRows } from './pane.ts';
import { clipped } from './sections.ts';
import type { Widget } from './widget.ts';

/** The tile at one place of the grid. */
export const tile: Widget = (front, area) => {
  const { place } = area;
  const { panes, first, count } = tiling(front);
  const placed = panes[place];
  if (!placed) return { rows: [] };
  const { pane, state } = placed;

  const selected = hasCursor(placed);
  const click = { kind: 'tile', key: pane.key, unit: pane.unit, fleet: state.key } as const;
  const name = `${selected ? '▸ ' : ''}${state.marked.has(pane.unit) ? '*' : ''}${qualified(state, pane.unit)}`;
  const item = state.fleet?.attention.find(({ attempt }) => attempt === pane.key);
  const shown =
    item && isToRead(item)
      ? clipped(itemSection(item, undefined, area).rows, area.height, area.width)
      : paneRows(state, pane, area);
  const where = selected && count > panes.length ? ` · ${first + place + 1} of ${count}` : '';
  return {
    title: [span(name, selected ? 'accent bold inverse' : 'bold', click)],
    corner: [activityMark(pane.activity, item), span(` ${age(area.now - pane.since)}`, 'dim')],
    footer: [span(`${workerName(pane)}${where}`, 'dim')],
    rows: Array.from({ length: area.height }, (_, row) =>
      listRow(shown[row] ?? [], area.width, false, click),
    ),
  };
};

export const noTiles: Widget = (_, { width }) => ({
  title: [span('Panes', 'bold')],
  rows: paragraph('No pane is live. Each agent that runs gets a tile here.', width, 'dim'),
});
