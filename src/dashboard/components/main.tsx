import { renderToString } from 'ink';
import type { DialogShape, Shape } from '../model/shape.ts';
import { Dashboard } from './dashboard.tsx';
import { Panel, type PlacedSlot, PlacedSlots } from './slot.tsx';

/** What Ink drew, and the boxes in it that widgets fill. Most rows are alike, so each names one of `lines`. */
export type Drawing = { lines: string[]; rows: number[]; slots: PlacedSlot[] };

/** This is a bundle of its own, with Ink, React and Yoga. A drawing follows from its shape alone. */
export function draw(shape: Shape | DialogShape): Drawing {
  const { width, height } = shape;
  const slots: PlacedSlot[] = [];
  const output = renderToString(
    <PlacedSlots value={slots}>
      {shape.view === 'dialog' ? (
        <Panel widget="dialogBody" width={width} height={height} borderDimColor={false} scrolls />
      ) : (
        <Dashboard {...shape} />
      )}
    </PlacedSlots>,
    { columns: width },
  ).split('\n');
  const rows = Array.from({ length: height }, (_, y) => output[y] ?? '');
  const lines = [...new Set(rows)];
  return { lines, rows: rows.map((row) => lines.indexOf(row)), slots };
}
