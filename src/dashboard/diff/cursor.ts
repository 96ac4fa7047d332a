import { choose } from '../actions/dialog.ts';
import type { DiffPage, Position } from '../model/page.ts';
import { type Document, inView, isBefore, type Place, scrolled } from '../model/scroll.ts';
import type { Action, App } from '../model/state.ts';
import { documentOfDiff } from './document.ts';
import { fileLabel } from './file-list.ts';
import { changePage, inDiff } from './page.ts';
import type { DiffTarget, Row } from './state.ts';

/** One step moves the cursor. More move the text, and the cursor with it. */
export const moveInDiff = inDiff((app, page, by: number) => {
  if (!Number.isFinite(by)) return goToRow(app, by);
  const document = documentOfDiff(app.state, page);
  const room = app.viewport();
  const { top } = page.reader;
  const hasMoreBelow = top !== 'end' && isBefore(top, above(document, page.cursor + 1, room.height));
  if (Math.abs(by) === 1 && !(by > 0 && hasMoreBelow)) return goToRow(app, page.cursor + by);

  const next = scrolled(document, top, by, room);
  const [was, is] = [inView(document, top, room), inView(document, next, room)];
  const atEdge =
    by > 0
      ? top === 'end' || (next === 'end' && is.first === was.first)
      : top !== 'end' && top.line + top.row === 0;
  if (atEdge && Math.abs(by) > 1) return goToRow(app, by * Number.POSITIVE_INFINITY);
  const cursor = Math.max(is.first, Math.min(is.last, page.cursor + (by === 1 ? 0 : is.first - was.first)));
  return show(app, page, cursor, next);
});

/** Scrolls no further than it takes to show the row with a margin. `well in view` also shows what follows it. */
export const goToRow = inDiff((app, page, index: number, where?: 'at the top' | 'well in view') => {
  const cursor = Math.max(0, Math.min(page.rows.length - 1, index));
  const document = documentOfDiff(app.state, page);
  const { height } = app.viewport();
  const margin = Math.min(3, height >> 2);
  const bottom = above(document, document.count, height);
  const top = page.reader.top === 'end' ? bottom : page.reader.top;
  const lowest = above(document, cursor + 1, height - margin);
  const isLow = where === 'well in view' && isBefore(top, above(document, cursor, height >> 1));
  const moved = isLow ? above(document, cursor, height >> 2) : isBefore(top, lowest) ? lowest : top;
  const highest = above(document, cursor, where === 'at the top' ? 0 : margin);
  const wanted = where === 'at the top' ? highest : earlier(highest, moved);
  show(app, page, cursor, earlier(wanted, bottom));
});

function show(app: App, { unit }: DiffPage, cursor: number, top: Position): void {
  changePage(app, unit, (page) => ({ ...page, cursor, reader: { ...page.reader, top } }));
}

/** The place that many rows of the screen above a row of the diff. */
function above(document: Document, from: number, distance: number): Place {
  let [line, row] = [from, -distance];
  while (row < 0 && line > 0) row += document.at(--line).length;
  return { line, row: Math.max(0, row) };
}

const earlier = (a: Place, b: Place): Place => (isBefore(a, b) ? a : b);

/** In a diff, the cursor goes to what a search has found. */
export const followMatch = inDiff((app, { reader }) =>
  reader.match === null ? undefined : goToRow(app, reader.match),
);

function nextRow(rows: Row[], from: number, by: 1 | -1, isWanted: (row: Row) => unknown): number | null {
  for (let index = from + by, row = rows[index]; row; index += by, row = rows[index])
    if (isWanted(row)) return index;
  return null;
}

/** A fold and a file with no lines are stops too, so that going through the changes passes over nothing. */
function startsChange(row: Row): boolean {
  if (row.kind !== 'line')
    return row.kind === 'fold' || (row.kind === 'file' && !row.file.added && !row.file.removed);
  const { replacement } = row.line;
  return row.line === (replacement?.removed[0] ?? replacement?.added[0]);
}

export const nextChange = inDiff((app, { rows, cursor }, by: 1 | -1) =>
  goToRow(app, nextRow(rows, cursor, by, startsChange) ?? cursor, 'well in view'),
);

export const nextComment = inDiff((app, { rows, cursor }, by: 1 | -1) => {
  const isComment = ({ kind }: Row): boolean => kind === 'comment';
  const next =
    nextRow(rows, cursor, by, isComment) ?? nextRow(rows, by > 0 ? -1 : rows.length, by, isComment);
  return goToRow(app, next ?? cursor, 'well in view');
});

const goToFile = inDiff((app, { rows, diff }, index: number) => {
  const row = rows.findIndex(({ file }) => file === diff.files[index]);
  return row < 0 ? undefined : goToRow(app, row, 'at the top');
});

function fileAtCursor({ diff, rows, cursor }: DiffPage): number {
  const file = rows[cursor]?.file;
  return file ? diff.files.indexOf(file) : -1;
}

export const nextFile = inDiff((app, page, by: 1 | -1) =>
  goToFile(app, Math.max(0, fileAtCursor(page) + by)),
);

export const chooseFile = inDiff((app, page) => {
  const choices = page.diff.files.map((file, index) => ({
    label: fileLabel(file),
    pick: () => goToFile(app, index),
  }));
  if (choices.length > 0) choose(app, `Files of ${page.unit}`, [], choices, Math.max(0, fileAtCursor(page)));
});

export const toggleSelection = inDiff((app, { unit, mark, cursor }) =>
  changePage(app, unit, (page) => ({ ...page, mark: mark === null ? cursor : null })),
);

export const clickInDiff = ({ on, index }: DiffTarget): Action =>
  inDiff((app, page) => (on === 'file' ? goToFile(app, index) : show(app, page, index, page.reader.top)));
