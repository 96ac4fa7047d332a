import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { ListRoom } from '../diff/room.ts';
import type { UnitsLayout } from '../model/layout.ts';
import type { Size } from '../model/page.ts';
import { BORDER } from '../model/panels.ts';
import { type Filling, Panel } from './slot.tsx';

/** A panel with that many rows inside; with none, nothing. */
const Rows = ({ rows, ...filling }: Filling & { rows: number }): ReactNode =>
  rows > 0 && <Panel {...filling} height={BORDER + rows} />;

export const UnitsView = (layout: UnitsLayout): ReactNode => (
  <>
    <Rows widget="digestPanel" rows={layout.digest} />
    <Rows widget="inbox" rows={layout.inbox} />
    <Box flexGrow={1} flexDirection={layout.columns === 2 ? 'row' : 'column'}>
      {layout.columns === 2 ? (
        <Panel widget="unitList" width={layout.listWidth} scrolls />
      ) : (
        <Rows widget="unitList" rows={layout.list} scrolls />
      )}
      <Panel widget="preview" flexGrow={1} />
    </Box>
    <Rows widget="ledgerTail" rows={layout.ledger} />
  </>
);

export function PanesView({ width, across, tiles }: Size & { across: number; tiles: number }): ReactNode {
  if (tiles === 0) return <Panel widget="noTiles" flexGrow={1} />;
  const places = Array.from({ length: tiles }, (_, place) => place);
  const rowStarts = places.filter((place) => place % across === 0);
  return rowStarts.map((start) => (
    <Box key={start} flexGrow={1}>
      {places.slice(start, start + across).map((place) => (
        <Panel key={place} widget="tile" place={place} width={Math.floor((width + place - start) / across)} />
      ))}
    </Box>
  ));
}

export const TimelineView = ({ height, hours }: Size & { hours: number }): ReactNode => (
  <>
    <Rows widget="livePanesChart" rows={1 + Math.min(8, Math.floor(height / (hours > 0 ? 8 : 6)))} />
    <Panel widget="attemptBars" flexGrow={1} scrolls />
    <Rows widget="hoursPanel" rows={hours} />
  </>
);

export function QueueView({ rows, outputs }: { rows: number; outputs: number }): ReactNode {
  if (outputs === 0) return <Panel widget="queueList" flexGrow={1} scrolls />;
  return (
    <>
      <Rows widget="queueList" rows={rows} scrolls />
      {Array.from({ length: outputs }, (_, place) => place).map((place) => (
        <Panel key={place} widget="checkOutput" place={place} flexGrow={1} />
      ))}
    </>
  );
}

export const DiffView = ({ columns, rows }: ListRoom): ReactNode => (
  <Box flexGrow={1} flexDirection={columns > 0 ? 'row' : 'column'}>
    {columns > 0 && <Panel widget="fileList" width={columns} />}
    {rows > 0 && <Panel widget="fileList" height={rows} />}
    <Panel widget="changes" flexGrow={1} scrolls />
  </Box>
);
