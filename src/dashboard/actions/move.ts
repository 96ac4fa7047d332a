import type { UnitView } from '../../core/view/types.ts';
import { moveInDiff, toggleSelection } from '../diff/cursor.ts';
import {
  everyFleet,
  hasCursor,
  inboxOf,
  isFocused,
  listOf,
  markedFleets,
  panesOfAll,
} from '../model/fleets.ts';
import { readerAt, type Tab } from '../model/page.ts';
import { currentCheck } from '../model/queue.ts';
import { currentPane, currentUnit, isUnseen, shownUnits, unitById } from '../model/selection.ts';
import { type Action, type App, type State, viewOf } from '../model/state.ts';
import { tiling } from '../model/tiling.ts';
import { turnTo } from './fleets.ts';
import { showNotice } from './notice.ts';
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
  const { stops, cursor } = listOf(app.state);
  // From an item about the run as a whole, the first step is back onto the list.
  const stop = stops(Math.abs(by) === 1 && cursor < 0 ? 0 : by);
  if (stop) turnTo(app, stop.state.key).set({ selected: stop.unit?.id ?? null, focus: null });
}

export function movePage(app: App, by: number): void | Promise<void> {
  const rows = viewOf(app.state) === 'panes' ? tiling(app.state).down : app.viewport().height - 1;
  return move(app, by * Math.max(1, rows));
}

export function moveTile(app: App, by: number): void | Promise<void> {
  const tiles = panesOfAll(app.state);
  const at = tiles.findIndex(hasCursor);
  const tile = tiles[at < 0 ? 0 : clamp(at + by, tiles.length)];
  return tile && selectTile(tile.pane)(turnTo(app, tile.state.key));
}

const clamp = (index: number, count: number): number => Math.max(0, Math.min(count - 1, index));

/** Goes round the inbox; with nothing in it, round the finished work that has not been seen. */
export function nextWaiting(app: App, by: 1 | -1): void | Promise<void> {
  const items = inboxOf(app.state);
  const at = items.findIndex(isFocused);
  const next = at < 0 ? items.at(by > 0 ? 0 : -1) : items.at((at + by) % items.length);
  if (next) return focusOn(next.item)(turnTo(app, next.state.key));
  for (const state of everyFleet(app.state)) {
    const unseen = state.fleet?.units.find((unit) => isUnseen(state, unit));
    if (unseen)
      return turnTo(app, state.key).set({ selected: unseen.id, focus: null, tab: 'units', pages: [] });
  }
  return showNotice(app, { text: 'Nothing is waiting for you.', tone: 'good' });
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
    const [first] = tab === 'panes' && tile === null ? panesOfAll(app.state) : [];
    if (first) return selectTile(first.pane)(turnTo(app, first.state.key));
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
  const shown = everyFleet(app.state).map((state) => ({
    state,
    ids:
      state.tab === 'panes'
        ? (state.fleet?.panes.map(({ unit }) => unit) ?? [])
        : shownUnits(state).map(({ id }) => id),
  }));
  const all = shown.every(({ state, ids }) => ids.every((id) => state.marked.has(id)));
  for (const { state, ids } of shown) app.of(state.key).set({ marked: new Set(all ? [] : ids) });
};

/** Undoes one thing: a selection, a search, a page, the marks, the filter, the tab. */
export const back: Action = (app) => {
  const { pages, tab, ledger, filter, selected, fleet } = app.state;
  const page = pages.at(-1);
  const marked = markedFleets(app.state);
  if (page?.name === 'diff' && page.mark !== null) void toggleSelection(app);
  else if (page?.reader.search) setReader(app, { search: '', match: null });
  else if (page) app.set({ pages: pages.slice(0, -1) });
  else if (tab === 'ledger' && (ledger.reader.search || ledger.unit))
    app.set({ ledger: { ...ledger, unit: null, reader: readerAt('end') } });
  else if (tab !== 'ledger' && marked.length > 0)
    for (const { key } of marked) app.of(key).set({ marked: new Set() });
  else if (tab !== 'ledger' && filter)
    app.set({ filter: '', selected: selected ?? fleet?.units[0]?.id ?? null });
  else app.set({ tab: 'units', focus: null });
};
