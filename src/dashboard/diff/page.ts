import type { DiffPage } from '../model/page.ts';
import type { App, State } from '../model/state.ts';
import { rowsOf, sameRow } from './rows.ts';
import type { DiffState } from './state.ts';

export function diffPage({ pages }: State): DiffPage | undefined {
  const page = pages.at(-1);
  return page?.name === 'diff' ? page : undefined;
}

/** A binding that does nothing unless a diff is on screen. */
export const inDiff =
  <Args extends unknown[]>(act: (app: App, page: DiffPage, ...args: Args) => void | Promise<void>) =>
  (app: App, ...args: Args): void | Promise<void> => {
    const page = diffPage(app.state);
    return page && act(app, page, ...args);
  };

/** Changes the unit's diff if it is open, even beneath another page. */
export function changePage(app: App, unit: string, change: (page: DiffPage) => DiffPage): void {
  app.set({
    pages: app.state.pages.map((page) => (page.name === 'diff' && page.unit === unit ? change(page) : page)),
  });
}

/** The page with another diff or other comments. The cursor stays on its line, and that line where it was on screen. */
export function rebuilt(page: DiffPage, change: Partial<Pick<DiffState, 'diff' | 'comments'>>): DiffPage {
  const { diff = page.diff, comments = page.comments } = change;
  const rows = rowsOf(diff, comments);
  const cursor = sameRow(page.rows, page.cursor, rows);
  const { top } = page.reader;
  const kept =
    top === 'end'
      ? top
      : {
          line: Math.max(0, top.line + cursor - page.cursor),
          row: cursor === page.cursor && diff === page.diff ? top.row : 0,
        };
  const match = page.reader.match === null ? null : cursor;
  return { ...page, diff, comments, rows, cursor, mark: null, reader: { ...page.reader, top: kept, match } };
}

/** The first and last rows that are selected. A selection ends with the file in which it began. */
export function selectionOf({ rows, cursor, mark }: DiffState): [first: number, last: number] {
  if (mark === null) return [cursor, cursor];
  let end = cursor;
  while (rows[end]?.file !== rows[mark]?.file) end += end < mark ? 1 : -1;
  return [Math.min(mark, end), Math.max(mark, end)];
}
