import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { UnitsLayout } from '../model/layout.ts';
import type { Size } from '../model/page.ts';
import { BORDER } from '../model/panels.ts';
import { digestPanel } from '../widgets/digest.ts';
import { hoursPanel } from '../widgets/hours.ts';
import { inbox } from '../widgets/inbox.ts';
import { ledgerTail } from '../widgets/ledger.ts';
import { preview } from '../widgets/preview.ts';
import { checkOutput, queueList } from '../widgets/queue.ts';
import { noTiles, tile } from '../widgets/tile.ts';
import { attemptBars, livePanesChart } from '../widgets/timeline.ts';
import { unitList } from '../widgets/unit-list.ts';
import type { Widget } from '../widgets/widget.ts';
import { Panel } from './slot.tsx';

/** A panel with that many rows inside; with none, nothing. */
const Rows = ({
  rows,
  ...filling
}: {
  rows: number;
  widget: Widget;
  scrolls?: boolean;
  timeless?: boolean;
}): ReactNode => rows > 0 && <Panel {...filling} height={BORDER + rows} />;

export const UnitsView = (layout: UnitsLayout): ReactNode => (
  <>
    <Rows widget={digestPanel} rows={layout.digest} />
    <Rows widget={inbox} rows={layout.inbox} />
    <Box flexGrow={1} flexDirection={layout.columns === 2 ? 'row' : 'column'}>
      {layout.columns === 2 ? (
        <Panel widget={unitList} width={layout.listWidth} scrolls />
      ) : (
        <Rows widget={unitList} rows={layout.list} scrolls />
      )}
      <Panel widget={preview} flexGrow={1} live />
    </Box>
    <Rows widget={ledgerTail} rows={layout.ledger} timeless />
  </>
);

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

export const TimelineView = ({ height, hours }: Size & { hours: number }): ReactNode => (
  <>
    <Rows widget={livePanesChart} rows={1 + Math.min(8, Math.floor(height / (hours > 0 ? 8 : 6)))} />
    <Panel widget={attemptBars} flexGrow={1} scrolls />
    <Rows widget={hoursPanel} rows={hours} />
  </>
);

export function QueueView({ rows, outputs }: { rows: number; outputs: number }): ReactNode {
  if (outputs === 0) return <Panel widget={queueList} flexGrow={1} scrolls />;
  return (
    <>
      <Rows widget={queueList} rows={rows} scrolls />
      {Array.from({ length: outputs }, (_, place) => place).map((place) => (
        <Panel key={place} widget={checkOutput(place)} flexGrow={1} />
      ))}
    </>
  );
}
