import type { PlacedSlot } from '../components/slot.tsx';
import type { DialogShape, Shape } from '../model/shape.ts';
import { readColours } from '../text/ansi.ts';
import { fit, type Line } from '../text/line.ts';
import { openDrawings } from './drawings.ts';

/** The borders and fixed words of a view or a dialog, and the boxes in it that widgets fill. */
export type Frame = { rows: Line[]; slots: PlacedSlot[] };

const drawingOf = openDrawings(import.meta.dirname);
const frames = new Map<string, Frame>();
const KEPT = 24;

/** The same shape gives the same object, so going back to a view costs nothing. */
export function frameFor(shape: Shape | DialogShape): Frame {
  const key = JSON.stringify(shape);
  const frame = frames.get(key) ?? newFrame(shape);
  if (frames.size > KEPT) frames.clear();
  frames.set(key, frame);
  return frame;
}

function newFrame(shape: Shape | DialogShape): Frame {
  const { lines, rows, slots } = drawingOf(shape);
  const read = readColours(lines).map((line) => fit(line, shape.width));
  return { slots, rows: rows.map((line) => read[line] ?? []) };
}
