import type { PlacedSlot } from './components/slot.tsx';
import { type Frame, frameFor } from './frames/frame.ts';
import type { Size } from './model/page.ts';
import { isTooSmall } from './model/panels.ts';
import { rememberLast } from './model/remember.ts';
import { shapeOf } from './model/shape.ts';
import type { State } from './model/state.ts';
import { fit, gap, type Line, type Span, slice, truncate, widthOf } from './text/line.ts';
import { dialogSize } from './widgets/dialog.ts';
import { noticeRows } from './widgets/notice.ts';
import { type Pace, WIDGETS } from './widgets/table.ts';
import type { Content } from './widgets/widget.ts';

type Patch = { x: number; y: number; line: Line };

/** The whole screen: Ink's frame with its slots filled, then the notice and the dialog over it. */
export function drawScreen(state: State, now: number): Line[] {
  const { width, height } = state.size;
  const base = filled(frameOf(state), state, now);
  if (isTooSmall(state.size)) return base;

  const notice = noticeRows(state.notice, state.size);
  const rows = patched(base, block(notice, 0, height - 1 - notice.length));
  if (!state.dialog) return rows;

  const size = dialogSize(state.dialog, state.size);
  const faded = rows.map((row, y) => (y === height - 1 ? row : row.map(fade)));
  const dialog = filled(dialogFrame(size), state, now);
  return patched(faded, block(dialog, (width - size.width) >> 1, (height - 1 - size.height) >> 1));
}

/** The inside of the box that scrolls. */
export function viewportOf(state: State): Size {
  const { dialog, size } = state;
  const frame = dialog ? dialogFrame(dialogSize(dialog, size)) : frameOf(state);
  const slot = frame.slots.find(({ scrolls }) => scrolls);
  return slot ? inside(slot) : size;
}

const frameOf = rememberLast((state: State) => frameFor(shapeOf(state)));

const dialogFrame = (size: Size): Frame => frameFor({ view: 'dialog', ...size });

/** What is behind a dialog is neither bright nor clickable. */
const fade = ({ text, width }: Span): Span => ({ text, width, style: 'dim' });

const inside = ({ width, height, bordered }: PlacedSlot): Size =>
  bordered ? { width: Math.max(1, width - 4), height: Math.max(0, height - 2) } : { width, height };

const block = (lines: Line[], x: number, y: number): Patch[] =>
  lines.map((line, row) => ({ x, y: y + row, line }));

function patched(base: Line[], patches: Patch[]): Line[] {
  const rows = [...base];
  for (const { x, y, line } of patches) {
    const row = rows[y];
    if (row) rows[y] = slice(row, 0, x).concat(line, slice(row, x + widthOf(line), Number.POSITIVE_INFINITY));
  }
  return rows;
}

const stills = new WeakMap<Frame, { state: State; timeless: Line[]; second: number; rows: Line[] }>();

/** While only the clock or panes change, everything around them is kept from the last time. */
function filled(frame: Frame, state: State, now: number): Line[] {
  const layer = (base: Line[], pace: Pace): Line[] =>
    patched(
      base,
      frame.slots.flatMap((slot) => {
        const [widget, own] = WIDGETS[slot.widget];
        const area = { ...inside(slot), place: slot.place ?? 0, now };
        return own === pace ? patchesOf(slot, widget(state, area)) : [];
      }),
    );
  const second = Math.floor(now / 1000);
  let still = stills.get(frame);
  if (still?.state !== state || still.second !== second) {
    const timeless = still?.state === state ? still.timeless : layer(frame.rows, 'state');
    still = { state, timeless, second, rows: layer(timeless, 'clock') };
    stills.set(frame, still);
  }
  return layer(still.rows, 'pane');
}

function patchesOf(slot: PlacedSlot, content: Content): Patch[] {
  const { width, height } = inside(slot);
  const rows = content.rows.slice(0, height).map((row) => fit(row, width));
  if (!slot.bordered) return block(rows, slot.x, slot.y);

  const label = (line: Line | undefined, room: number): Line =>
    line?.length && room > 4 ? [gap(1), ...truncate(line, room - 2), gap(1)] : [];
  const title = label(content.title, width);
  const corner = label(content.corner, width - widthOf(title) - 1);
  const footer = label(content.footer, width);
  const right = slot.x + 2 + width;
  return [
    ...block(rows, slot.x + 2, slot.y + 1),
    { x: slot.x + 2, y: slot.y, line: title },
    { x: right - widthOf(corner), y: slot.y, line: corner },
    { x: right - widthOf(footer), y: slot.y + slot.height - 1, line: footer },
  ].filter(({ line }) => line.length > 0);
}
