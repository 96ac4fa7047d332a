import { renderToString } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../model/page.ts';
import { readColours } from '../text/ansi.ts';
import { fit, type Line } from '../text/line.ts';
import { dialogBody } from '../widgets/dialog.ts';
import { Dashboard, type Shape } from './dashboard.tsx';
import { Panel, type PlacedSlot, PlacedSlots } from './slot.tsx';

/** What Ink drew, and the boxes in it that widgets fill. */
export type Frame = { rows: Line[]; slots: PlacedSlot[] };

export const dashboardFrame = (shape: Shape): Frame => frameFor(shape, <Dashboard {...shape} />);

export const dialogFrame = (size: Size): Frame =>
  frameFor(size, <Panel widget={dialogBody} {...size} borderDimColor={false} scrolls />);

// An Ink render visits every cell, which takes longer than a key may. Going back to a view costs none.
const drawn = new Map<string, Frame>();
const KEPT = 24;

function frameFor(props: Size, element: ReactNode): Frame {
  const key = JSON.stringify(props);
  const frame = drawn.get(key) ?? draw(element, props);
  if (drawn.size > KEPT) drawn.clear();
  drawn.set(key, frame);
  return frame;
}

function draw(element: ReactNode, { width, height }: Size): Frame {
  const slots: PlacedSlot[] = [];
  const output = renderToString(<PlacedSlots value={slots}>{element}</PlacedSlots>, { columns: width });
  const lines = readColours(output.split('\n'));
  return { slots, rows: Array.from({ length: height }, (_, y) => fit(lines[y] ?? [], width)) };
}
