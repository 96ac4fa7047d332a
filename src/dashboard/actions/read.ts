import { followMatch } from '../diff/cursor.ts';
import { type Reader, readerAt } from '../model/page.ts';
import { findLine, inView, scrolled } from '../model/scroll.ts';
import { readerOf } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { documentOf } from '../widgets/reader.ts';

export function setReader(app: App, change: Partial<Reader>): void {
  const { pages, ledger } = app.state;
  const page = pages.at(-1);
  if (page) app.set({ pages: pages.with(-1, { ...page, reader: { ...page.reader, ...change } }) });
  else app.set({ ledger: { ...ledger, reader: { ...ledger.reader, ...change } } });
}

export const linesInView = (app: App): { first: number; last: number } =>
  inView(documentOf(app.state), readerOf(app.state).top, app.viewport());

export function scroll(app: App, by: number): void {
  const document = documentOf(app.state);
  if (Number.isFinite(by))
    setReader(app, { top: scrolled(document, readerOf(app.state).top, by, app.viewport()) });
  else setReader(app, { top: by > 0 ? 'end' : { line: 0, row: 0 } });
}

/** Shows the next line that has the search's text, counting from the line `from`. */
export function showMatch(app: App, from: number, by: 1 | -1): void {
  const { search } = readerOf(app.state);
  const match = search ? findLine(documentOf(app.state), search, from, by) : null;
  setReader(app, { match, ...(match !== null && { top: { line: match, row: 0 } }) });
  if (match !== null) scroll(app, -2);
  followMatch(app);
}

export function nextMatch(app: App, by: 1 | -1): void {
  const { first, last } = linesInView(app);
  const { match } = readerOf(app.state);
  showMatch(app, match !== null && match >= first && match <= last ? match + by : first, by);
}

export const toggleLedgerUnit: Action = (app) => {
  const { ledger, selected } = app.state;
  app.set({ ledger: { ...ledger, unit: ledger.unit ? null : selected, reader: readerAt('end') } });
};

/** Filters the ledger by the unit before or after the one that it shows. */
export function nextLedgerUnit(app: App, by: 1 | -1): void {
  const { ledger, fleet, selected } = app.state;
  const units = fleet?.units ?? [];
  const at = units.findIndex(({ id }) => id === selected);
  const unit = units.at((at + (ledger.unit ? by : 0)) % units.length)?.id ?? null;
  app.set({ selected: unit, ledger: { ...ledger, unit, reader: readerAt('end') } });
}
