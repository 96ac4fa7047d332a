import { Box } from 'ink';
import type { ReactNode } from 'react';
import { Panel } from '../components/slot.tsx';
import type { Size } from '../model/page.ts';
import { inView } from '../model/scroll.ts';
import type { State } from '../model/state.ts';
import { diffFiles, diffTitles } from '../widgets/diff.ts';
import type { Widget } from '../widgets/widget.ts';
import { documentOfDiff } from './document.ts';
import { diffPage } from './page.ts';

/** All that the view's frame depends on, besides its size. */
export type DiffShape = { view: 'diff'; files: number };

export const diffShape = (state: State): DiffShape => ({
  view: 'diff',
  files: Math.min(4, diffPage(state)?.diff.files.length ?? 0),
});

const changes: Widget = (state, area) => {
  const page = diffPage(state);
  if (!page) return { rows: [] };
  const { rows } = inView(documentOfDiff(state, page), page.reader.top, area, page.reader.search);
  return { rows, ...diffTitles(state, page) };
};

export function DiffView({ width, files }: Size & DiffShape): ReactNode {
  const beside = width >= 120;
  return (
    <Box flexGrow={1} flexDirection={beside ? 'row' : 'column'}>
      <Panel widget={diffFiles} {...(beside ? { width: '25%' } : { height: 2 + Math.max(1, files) })} />
      <Panel widget={changes} flexGrow={1} scrolls />
    </Box>
  );
}
