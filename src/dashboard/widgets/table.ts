import { changes } from '../diff/changes.ts';
import { fileList } from '../diff/file-list.ts';
import { dialogBody } from './dialog.ts';
import { digestPanel } from './digest.ts';
import { header } from './header.ts';
import { hints } from './hints.ts';
import { hoursPanel } from './hours.ts';
import { inbox } from './inbox.ts';
import { ledgerTail } from './ledger.ts';
import { preview } from './preview.ts';
import { checkOutput, queueList } from './queue.ts';
import { reader } from './reader.ts';
import { noTiles, tile } from './tile.ts';
import { attemptBars, livePanesChart } from './timeline.ts';
import { unitList } from './unit-list.ts';
import type { Widget } from './widget.ts';

/** When a widget is drawn again: for a change of the state; also each second; or also for a change of a pane's screen. */
export type Pace = 'state' | 'clock' | 'pane';

/** A frame's slots name their widgets, so that it can be kept in a file. */
export const WIDGETS = {
  header: [header, 'clock'],
  hints: [hints, 'state'],
  digestPanel: [digestPanel, 'clock'],
  inbox: [inbox, 'clock'],
  unitList: [unitList, 'clock'],
  preview: [preview, 'pane'],
  ledgerTail: [ledgerTail, 'state'],
  tile: [tile, 'pane'],
  noTiles: [noTiles, 'state'],
  livePanesChart: [livePanesChart, 'clock'],
  attemptBars: [attemptBars, 'clock'],
  hoursPanel: [hoursPanel, 'clock'],
  queueList: [queueList, 'clock'],
  checkOutput: [checkOutput, 'clock'],
  reader: [reader, 'state'],
  fileList: [fileList, 'clock'],
  changes: [changes, 'clock'],
  dialogBody: [dialogBody, 'clock'],
} satisfies Record<string, [Widget, Pace]>;

export type WidgetName = keyof typeof WIDGETS;
