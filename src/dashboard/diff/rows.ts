import { isShown, locate } from './comment.ts';
import type { DiffLine } from './patch.ts';
import type { Comment, Diff, DiffFile, Row } from './state.ts';

/** Every comment has a row, whatever has become of its lines or its file. */
export function rowsOf({ cautions, files, unlisted }: Diff, comments: Comment[]): Row[] {
  const shown = comments.filter(isShown);
  const paths = new Set(files.flatMap(({ path, renamedFrom }) => [path, renamedFrom]));
  const rows: Row[] = cautions.map((text) => ({ kind: 'caution', file: null, text }));
  for (const comment of shown)
    if (!paths.has(comment.path)) rows.push({ kind: 'comment', file: null, comment, astray: true });
  for (const file of files) {
    const isOnIt = ({ path }: Comment): boolean =>
      path === file.path || (path === file.renamedFrom && !files.some((other) => other.path === path));
    addFile(rows, file, shown.filter(isOnIt));
  }
  if (unlisted > 0)
    rows.push({ kind: 'caution', file: null, text: `${unlisted} more files are not listed.` });
  return rows;
}

function addFile(rows: Row[], file: DiffFile, comments: Comment[]): void {
  const lines = file.folded ? [] : (file.lines ?? []);
  const below = new Map<DiffLine, Comment[]>();
  const commented = new Set<DiffLine>();
  rows.push({ kind: 'file', file });
  for (const comment of comments) {
    const found = comment.lines.length > 0 ? locate(comment, lines) : [];
    const last = found?.at(-1);
    if (last) below.set(last, [...(below.get(last) ?? []), comment]);
    else rows.push({ kind: 'comment', file, comment, astray: found === null });
    for (const line of found ?? []) commented.add(line);
  }
  if (file.folded) rows.push({ kind: 'fold', file });
  lines.forEach((line, index) => {
    rows.push({ kind: 'line', file, line, index, commented: commented.has(line) });
    for (const comment of below.get(line) ?? []) rows.push({ kind: 'comment', file, comment, astray: false });
  });
}

/** Where the row `at` of `before` is among `rows`: the same comment, the nearest line with its text, or its file. */
export function sameRow(before: Row[], at: number, rows: Row[]): number {
  const row = before[at];
  if (row?.kind === 'comment') {
    const index = rows.findIndex((other) => other.kind === 'comment' && other.comment.id === row.comment.id);
    return index < 0 ? sameRow(before, at - 1, rows) : index;
  }
  const path = row?.file?.path;
  const start = rows.findIndex((other) => other.kind === 'file' && other.file.path === path);
  if (start < 0)
    return row?.file
      ? Math.max(
          0,
          rows.findIndex(({ file }) => file),
        )
      : 0;
  if (row?.kind !== 'line')
    return row?.kind === 'fold' && rows[start + 1]?.kind === 'fold' ? start + 1 : start;

  let best = { index: start, cost: Number.POSITIVE_INFINITY };
  for (let index = start; rows[index]?.file?.path === path; index++) {
    const other = rows[index];
    if (other?.kind !== 'line') continue;
    if (other.line === row.line) return index;
    const alike = other.line.text === row.line.text && other.line.kind === row.line.kind;
    const cost = Math.abs(other.line.now - row.line.now) + (alike ? 0 : FAR);
    if (cost < best.cost) best = { index, cost };
  }
  return best.index;
}

/** How many lines a line may have moved and still count as nearer than another in its place. */
const FAR = 500;
