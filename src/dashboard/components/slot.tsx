import { Box, type BoxProps, type DOMElement } from 'ink';
import { createContext, type ReactNode, useContext, useLayoutEffect, useRef } from 'react';
import type { Size } from '../model/page.ts';
import type { WidgetName } from '../widgets/table.ts';

export type Filling = {
  widget: WidgetName;
  /** Which one it is, where a view has several with this widget. */
  place?: number;
  /** The keys that scroll and page go by its size. */
  scrolls?: boolean;
};

/** A box of the frame, as laid out, and what fills it. */
export type PlacedSlot = Filling & Size & { x: number; y: number; bordered: boolean };

export const PlacedSlots = createContext<PlacedSlot[]>([]);

/** A box that a widget's rows are painted into. */
export function Slot({ widget, place, scrolls, ...box }: Filling & BoxProps): ReactNode {
  const slots = useContext(PlacedSlots);
  const node = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    if (node.current)
      slots.push({ widget, place, scrolls, bordered: !!box.borderStyle, ...boundsOf(node.current) });
  });
  return <Box ref={node} flexShrink={0} {...box} />;
}

/** A slot with a border, which carries the widget's titles. */
export const Panel = (props: Filling & BoxProps): ReactNode => (
  <Slot borderStyle="round" borderDimColor {...props} />
);

function boundsOf(node: DOMElement): Size & { x: number; y: number } {
  const { left = 0, top = 0, width = 0, height = 0 } = node.yogaNode?.getComputedLayout() ?? {};
  const parent = node.parentNode ? boundsOf(node.parentNode) : { x: 0, y: 0 };
  return { x: parent.x + left, y: parent.y + top, width, height };
}
