import { hasCursor, panesOfAll, type Tile } from './fleets.ts';
import type { Size } from './page.ts';
import type { State } from './state.ts';

type Tiling = { across: number; down: number; panes: Tile[]; first: number; count: number };

const SMALLEST: Size = { width: 32, height: 8 };
/** The rows of the header, the banner and the hints. */
const MARGIN = 4;

/** The grid of tiles, and the panes on its page: the one that has the cursor. */
export function tiling(state: State): Tiling {
  const { size } = state;
  const panes = panesOfAll(state);
  const mostAcross = Math.max(1, Math.floor(size.width / SMALLEST.width));
  const mostDown = Math.max(1, Math.floor((size.height - MARGIN) / SMALLEST.height));
  let across = 1;
  let down = 1;
  while (across * down < panes.length && (across < mostAcross || down < mostDown)) {
    // An agent's screen reads best when it is about four times as wide as it is high, in cells.
    const tooWide = size.width / across > (3.4 * size.height) / down;
    if (down === mostDown || (tooWide && across < mostAcross)) across++;
    else down++;
  }
  down = Math.max(1, Math.min(down, Math.ceil(panes.length / across)));
  const at = Math.max(0, panes.findIndex(hasCursor));
  const first = at - (at % (across * down));
  return { across, down, first, count: panes.length, panes: panes.slice(first, first + across * down) };
}
