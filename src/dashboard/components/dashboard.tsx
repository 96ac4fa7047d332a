import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { unhandled } from '../../core/problem.ts';
import { type DiffShape, DiffView, diffShape } from '../diff/layout.tsx';
import { type UnitsLayout, unitsLayout } from '../model/layout.ts';
import type { Size } from '../model/page.ts';
import { headerRowsOf } from '../model/panels.ts';
import { queueRows, watchedChecks } from '../model/queue.ts';
import { type State, type View, viewOf } from '../model/state.ts';
import { tiling } from '../model/tiling.ts';
import { header } from '../widgets/header.ts';
import { hints } from '../widgets/hints.ts';
import { hoursRows } from '../widgets/hours.ts';
import { reader } from '../widgets/reader.ts';
import { Panel, Slot } from './slot.tsx';
import { PanesView, QueueView, TimelineView, UnitsView } from './views.tsx';
import { Welcome } from './welcome.tsx';

/** All that the frame depends on. Ink draws when this changes, and not for a cursor, a clock or a spinner. */
export type Shape = Size & { headerRows: number } & (
    | { view: Extract<View, 'ledger' | 'detail' | 'text' | 'graph' | 'proposal'> }
    | ({ view: 'units' } & UnitsLayout)
    | { view: 'timeline'; hours: number }
    | { view: 'queue'; rows: number; outputs: number }
    | { view: 'panes'; across: number; tiles: number }
    | DiffShape
    | { view: 'welcome'; problem: string | null; ofAll: boolean }
  );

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
  return view === 'diff' ? { ...common, ...diffShape(state) } : { ...common, view };
}

export const isTooSmall = ({ width, height }: Size): boolean => width < 40 || height < 14;

export function Dashboard(shape: Shape): ReactNode {
  const { width, height, headerRows } = shape;
  if (isTooSmall(shape)) return <Text>Too small. panefleet needs 40x14; q quits.</Text>;
  return (
    <Box flexDirection="column" width={width} height={height}>
      <Slot widget={header} height={headerRows} />
      <Box flexDirection="column" height={height - headerRows - 1}>
        <Body {...shape} />
      </Box>
      <Slot widget={hints} height={1} timeless />
    </Box>
  );
}

function Body(shape: Shape): ReactNode {
  switch (shape.view) {
    case 'welcome':
      return <Welcome {...shape} />;
    case 'units':
      return <UnitsView {...shape} />;
    case 'panes':
      return <PanesView {...shape} />;
    case 'timeline':
      return <TimelineView {...shape} />;
    case 'queue':
      return <QueueView {...shape} />;
    case 'diff':
      return <DiffView {...shape} />;
    case 'ledger':
    case 'detail':
    case 'text':
    case 'graph':
    case 'proposal':
      return <Panel widget={reader} flexGrow={1} timeless scrolls />;
    default:
      return unhandled(shape);
  }
}
