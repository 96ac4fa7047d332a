import type { Size } from '../model/page.ts';
import type { State } from '../model/state.ts';
import type { Line } from '../text/line.ts';

/** The room that a widget has, which one it is of several alike, and the time. */
export type Area = Size & { place: number; now: number };

/** `title` and `corner` stand in the top border, `footer` in the bottom one. */
export type Content = { rows: Line[]; title?: Line; corner?: Line; footer?: Line };

/** Draws one box. It reads the state and changes nothing. */
export type Widget = (state: State, area: Area) => Content;

/** Where a list starts on screen. It stays put until the cursor would leave it. */
export function listWindow(): (cursor: number, count: number, height: number) => number {
  let top = 0;
  return (cursor, count, height) => {
    const margin = height > 6 ? 2 : 0;
    if (cursor >= 0) top = Math.min(Math.max(top, cursor + 1 + margin - height), cursor - margin);
    top = Math.max(0, Math.min(top, count - height));
    return top;
  };
}
