import type { UnitView } from '../../core/view/types.ts';
import { moveInDiff, toggleSelection } from '../diff/cursor.ts';
import { readerAt, type Tab } from '../model/page.ts';
import { currentCheck } from '../model/queue.ts';
import { currentPane, currentUnit, isUnseen, shownUnits, unitById } from '../model/selection.ts';
import { type Action, type App, type State, viewOf } from '../model/state.ts';
import { tiling } from '../model/tiling.ts';
import { say } from './notice.ts';
import { scroll, setReader } from './read.ts';

/** A pane, or an item of the inbox. */
type Place = { key: string; unit: string | null };

export const select =
  (id: string): Action =>
  (app) =>
    app.set({ selected: id, focus: null });

export const selectTile =
  ({ key, unit }: Place): Action =>
  (app) =>
    app.set({ tile: key, selected: unit, focus: null });

export const focusOn =
  ({ key, unit }: Place): Action =>
  (app) =>
    app.set({ focus: key, selected: unit ?? app.state.selected, tab: 'units', pages: [] });

/** Puts the cursor on the unit that a command has made. If the person has moved on meanwhile, the cursor is theirs. */
export async function goToNewUnit(app: App, before: State, units: UnitView[]): Promise<void> {
  const id = units.find((unit) => !unitById(before.fleet, unit.id))?.id;
  if (!id) return;
  await app.until(({ fleet }) => !!unitById(fleet, id));
  if (app.state.selected === before.selected && unitById(app.state.fleet, id))
    app.set({ selected: id, focus: null, pages: [] });
}

export const selectCheck =
  (key: string): Action =>
  (app) => {
    const unit = app.state.fleet?.queue.items.find((item) => item.key === key)?.units[0];
    app.set({ check: key, selected: unit ?? app.state.selected, focus: null });
  };

/** Moves the cursor of a list, or scrolls what is being read. An infinite step goes to the end. */
export function move(app: App, by: number): void | Promise<void> {
  const view = viewOf(app.state);
  if (view === 'panes') return moveTile(app, by * tiling(app.state).across);
  if (view === 'diff') return moveInDiff(app, by);
  if (view === 'queue') {
    const keys = app.state.fleet?.queue.items.map(({ key }) => key) ?? [];
    const key = keys[clamp(keys.indexOf(currentCheck(app.state)?.key ?? '') + by, keys.length)];
    return key === undefined ? undefined : selectCheck(key)(app);
  }
  if (view !== 'units' && view !== 'timeline') return scroll(app, by);
  const units = shownUnits(app.state);
  const at = units.findIndex(({ id }) => id === app.state.selected);
  // From an item about the run as a whole, the first step is back onto the list.
  const step = Math.abs(by) === 1 && !currentUnit(app.state) ? 0 : by;
  const unit = units[clamp(at + step, units.length)];
  return unit && select(unit.id)(app);
}

export function movePage(app: App, by: number): void | Promise<void> {
  const rows = viewOf(app.state) === 'panes' ? tiling(app.state).down : app.viewport().height - 1;
  return move(app, by * Math.max(1, rows));
}

export function moveTile(app: App, by: number): void | Promise<void> {
  const panes = app.state.fleet?.panes ?? [];
  const at = panes.findIndex(({ key }) => key === app.state.tile);
  const pane = panes[at < 0 ? 0 : clamp(at + by, panes.length)];
  return pane && selectTile(pane)(app);
}

const clamp = (index: number, count: number): number => Math.max(0, Math.min(count - 1, index));

/** Goes round the inbox; with nothing in it, round the finished work that has not been seen. */
export function nextWaiting(app: App, by: 1 | -1): void | Promise<void> {
  const { fleet, focus } = app.state;
  const items = fleet?.attention ?? [];
  const at = items.findIndex(({ key }) => key === focus);
  const item = at < 0 ? items.at(by > 0 ? 0 : -1) : items.at((at + by) % items.length);
  if (item) return focusOn(item)(app);
  const unseen = fleet?.units.find((unit) => isUnseen(app.state, unit));
  if (!unseen) return say(app, 'Nothing is waiting for you.', 'good');
  return app.set({ selected: unseen.id, focus: null, tab: 'units', pages: [] });
}

export const showTab =
  (tab: Tab): Action =>
  (app) => {
    const tile = (currentPane(app.state) ?? app.state.fleet?.panes[0])?.key ?? null;
    app.set({
      tab,
      tile,
      check: null,
      pages: [],
      finding: false,
      ledger: { ...app.state.ledger, reader: readerAt('end') },
    });
    return tab === 'ledger' ? app.until(({ ledger }) => ledger.lines.length > 0) : undefined;
  };

export const toggleMark: Action = (app) => {
  const unit = currentUnit(app.state);
  if (!unit) return;
  const marked = new Set(app.state.marked);
  if (!marked.delete(unit.id)) marked.add(unit.id);
  app.set({ marked });
};

export const markAll: Action = (app) => {
  const { tab, fleet, marked } = app.state;
  const ids =
    tab === 'panes'
      ? (fleet?.panes.map(({ unit }) => unit) ?? [])
      : shownUnits(app.state).map(({ id }) => id);
  app.set({ marked: new Set(ids.every((id) => marked.has(id)) ? [] : ids) });
};

/** Undoes one thing: a selection, a search, a page, the marks, the filter, the tab. */
export const back: Action = (app) => {
  const { pages, tab, ledger, marked, filter, selected, fleet } = app.state;
  const page = pages.at(-1);
  if (page?.name === 'diff' && page.mark !== null) void toggleSelection(app);
  else if (page?.reader.search) setReader(app, { search: '', match: null });
  else if (page) app.set({ pages: pages.slice(0, -1) });
  else if (tab === 'ledger' && (ledger.reader.search || ledger.unit))
    app.set({ ledger: { ...ledger, unit: null, reader: readerAt('end') } });
  else if (tab !== 'ledger' && marked.size > 0) app.set({ marked: new Set() });
  else if (tab !== 'ledger' && filter)
    app.set({ filter: '', selected: selected ?? fleet?.units[0]?.id ?? null });
  else app.set({ tab: 'units', focus: null });
};
