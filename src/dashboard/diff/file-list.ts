import { counted } from '../../core/text.ts';
import { rememberLast } from '../model/remember.ts';
import { endOf, gap, joined, type Line, listRow, span, spread, widthOf } from '../text/line.ts';
import { readable } from '../text/wrap.ts';
import { cursorMark } from '../widgets/marks.ts';
import { listWindow, type Widget } from '../widgets/widget.ts';
import { isShown } from './comment.ts';
import { folderOf } from './data.ts';
import { diffPage } from './page.ts';
import { listRoomOf } from './room.ts';
import type { DiffFile } from './state.ts';

/** A heading, or a file with as much of its path as the heading leaves. */
type Entry = { name: string; file?: DiffFile; index: number };

const windowTop = listWindow();

export const fileList: Widget = (state, { width, height }) => {
  const page = diffPage(state);
  if (!page) return { rows: [] };
  const { files, unlisted } = page.diff;
  const entries = entriesOf(files, listRoomOf(state).columns > 0);
  const current = page.rows[page.cursor]?.file;
  const top = windowTop(
    current ? entries.findIndex(({ file }) => file === current) : 0,
    entries.length,
    height,
  );
  const rows = entries.slice(top, top + height).map(({ name, file, index }) => {
    if (!file) return endOf([span(readable(name), 'dim')], width);
    const comments = page.comments.filter((comment) => isShown(comment) && comment.path === file.path).length;
    const marks = [
      comments > 0 ? [span(`»${comments}`, 'warn bold')] : [],
      file.uncommitted ? [span('*', 'warn')] : [],
      countsOf(file),
    ];
    const right = joined(marks, gap(1));
    const shown = endOf([span(readable(name), file.folded ? 'dim' : '')], width - widthOf(right) - 5);
    const row = spread([cursorMark(file === current), gap(1), ...statusOf(file), ...shown], right, width);
    return listRow(row, width, file === current, { kind: 'diff', on: 'file', index });
  });
  const total = (side: 'added' | 'removed'): number =>
    files.reduce((sum, file) => sum + (file[side] ?? 0), 0);
  return {
    rows,
    title: [span(counted(files.length + unlisted, 'file'), 'bold')],
    corner: countsOf({ added: total('added'), removed: total('removed') }),
    footer: files.some(({ uncommitted }) => uncommitted)
      ? [span('*', 'warn'), span(' uncommitted', 'dim')]
      : [],
  };
};

const entriesOf = rememberLast((files: DiffFile[], byFolder: boolean): Entry[] => {
  const groupOf = (file: DiffFile | undefined): string =>
    file?.generated ? 'generated' : folderOf(file?.path ?? '');
  return files.flatMap((file, index) => {
    if (!byFolder) return { name: file.path, file, index };
    const group = groupOf(file);
    const entry = { name: file.generated ? file.path : file.path.slice(group.length), file, index };
    return group === groupOf(files[index - 1]) ? entry : [{ name: group, index }, entry];
  });
});

const STATUSES = {
  added: ['A', 'good'],
  deleted: ['D', 'bad'],
  modified: ['M', 'dim'],
  renamed: ['R', 'review'],
} as const;

const statusOf = ({ status }: DiffFile): Line => [span(`${STATUSES[status][0]} `, STATUSES[status][1])];

export function countsOf({ added, removed }: Pick<DiffFile, 'added' | 'removed'>): Line {
  if (added === null) return [span('binary', 'dim')];
  return joined(
    [added ? [span(`+${added}`, 'good')] : [], removed ? [span(`-${removed}`, 'bad')] : []],
    gap(1),
  );
}

export const fileLabel = (file: DiffFile): Line => [
  ...statusOf(file),
  span(`${readable(file.path)} `, file.folded ? 'dim' : ''),
  ...countsOf(file),
];
