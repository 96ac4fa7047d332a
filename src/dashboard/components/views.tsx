import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../model/page.ts';
import { inbox } from '../widgets/inbox.ts';
import { ledgerTail } from '../widgets/ledger.ts';
import { preview } from '../widgets/preview.ts';
import { noTiles, tile } from '../widgets/tile.ts';
import { attemptBars, livePanesChart } from '../widgets/timeline.ts';
import { unitList } from '../widgets/unit-list.ts';
import { Panel } from './slot.tsx';

const BORDER = 2;

/** The inbox keeps its height when it is empty, so that no row moves when something comes to wait. */
export function UnitsView({ width, height }: Size): ReactNode {
  const listWidth = Math.min(100, Math.max(width >> 1, Math.min(34, width - 16)));
  return (
    <>
      <Box flexGrow={1}>
        <Box flexDirection="column" width={listWidth}>
          <Panel widget={inbox} height={BORDER + Math.min(8, Math.floor(height / 9))} />
          <Panel widget={unitList} flexGrow={1} scrolls />
        </Box>
        <Panel widget={preview} flexGrow={1} live />
      </Box>
      <Panel widget={ledgerTail} height={BORDER + Math.min(10, Math.floor(height / 7))} />
    </>
  );
}

export function PanesView({ width, across, tiles }: Size & { across: number; tiles: number }): ReactNode {
  if (tiles === 0) return <Panel widget={noTiles} flexGrow={1} />;
  const places = Array.from({ length: tiles }, (_, place) => place);
  const rowStarts = places.filter((place) => place % across === 0);
  return rowStarts.map((start) => (
    <Box key={start} flexGrow={1}>
      {places.slice(start, start + across).map((place) => (
        <Panel key={place} widget={tile(place)} width={Math.floor((width + place - start) / across)} live />
      ))}
    </Box>
  ));
}

export const TimelineView = ({ height }: Size): ReactNode => (
  <>
    <Panel widget={livePanesChart} height={BORDER + 1 + Math.min(8, Math.floor(height / 6))} />
    <Panel widget={attemptBars} flexGrow={1} scrolls />
  </>
);
