import { inView, scrolled } from '../model/scroll.ts';
import type { Action, App } from '../model/state.ts';
import { documentOfDiff } from './document.ts';
import { diffPage } from './page.ts';
import type { DiffTarget } from './state.ts';

export function moveInDiff(app: App, by: number): void {
  const page = diffPage(app.state);
  if (!page) return;
  const document = documentOfDiff(app.state, page);
  const before = inView(document, page.reader.top, app.viewport());
  const atEdge = by > 0 ? before.last + 1 === document.count : before.first === 0;
  const far = by > 0 ? ('end' as const) : { line: 0, row: 0 };
  const top = Number.isFinite(by) ? scrolled(document, page.reader.top, by, app.viewport()) : far;
  const { first, last } = inView(document, top, app.viewport());
  const hunkAt = (index: number): number => page.diff.lines[index]?.hunk ?? 0;
  const hunk = Math.max(hunkAt(first), Math.min(hunkAt(last), page.hunk + (atEdge ? by : 0)));
  app.set({ pages: app.state.pages.with(-1, { ...page, hunk, reader: { ...page.reader, top } }) });
}

/** In a diff, the cursor goes to what a search has found. */
export function followMatch(app: App): void {
  const page = diffPage(app.state);
  const hunk = page?.diff.lines[page.reader.match ?? -1]?.hunk;
  if (page && hunk !== undefined) app.set({ pages: app.state.pages.with(-1, { ...page, hunk }) });
}

export const clickInDiff =
  ({ kind, index }: DiffTarget): Action =>
  (app) => {
    const page = diffPage(app.state);
    const hunk = page?.diff.hunks[index];
    if (!page || !hunk) return;
    const reader = kind === 'hunk' ? { ...page.reader, top: { line: hunk.line, row: 0 } } : page.reader;
    app.set({ pages: app.state.pages.with(-1, { ...page, hunk: index, reader }) });
  };
