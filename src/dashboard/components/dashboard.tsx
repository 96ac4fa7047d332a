import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { unhandled } from '../../core/problem.ts';
import { isTooSmall } from '../model/panels.ts';
import type { Shape } from '../model/shape.ts';
import { Panel, Slot } from './slot.tsx';
import { DiffView, PanesView, QueueView, TimelineView, UnitsView } from './views.tsx';
import { Welcome } from './welcome.tsx';

export function Dashboard(shape: Shape): ReactNode {
  const { width, height, headerRows } = shape;
  if (isTooSmall(shape)) return <Text>Too small. panefleet needs 40x14; q quits.</Text>;
  return (
    <Box flexDirection="column" width={width} height={height}>
      <Slot widget="header" height={headerRows} />
      <Box flexDirection="column" height={height - headerRows - 1}>
        <Body {...shape} />
      </Box>
      <Slot widget="hints" height={1} />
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
    case 'reader':
      return <Panel widget="reader" flexGrow={1} scrolls />;
    default:
      return unhandled(shape);
  }
}
