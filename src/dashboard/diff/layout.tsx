import { Box } from 'ink';
import type { ReactNode } from 'react';
import { Panel } from '../components/slot.tsx';
import type { State } from '../model/state.ts';
import { changes } from './changes.ts';
import { fileList } from './file-list.ts';
import { type ListRoom, listRoomOf } from './room.ts';

/** All that the view's frame depends on, besides its size. */
export type DiffShape = { view: 'diff' } & ListRoom;

export const diffShape = (state: State): DiffShape => ({ view: 'diff', ...listRoomOf(state) });

export const DiffView = ({ columns, rows }: DiffShape): ReactNode => (
  <Box flexGrow={1} flexDirection={columns > 0 ? 'row' : 'column'}>
    {columns > 0 && <Panel widget={fileList} width={columns} />}
    {rows > 0 && <Panel widget={fileList} height={rows} />}
    <Panel widget={changes} flexGrow={1} scrolls />
  </Box>
);
