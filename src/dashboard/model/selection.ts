import { awaits, hasEnded } from '../../core/unit/states.ts';
import { isAbout } from '../../core/view/about.ts';
import type { Attention, FleetView, PaneView, UnitView } from '../../core/view/types.ts';
import type { Reader } from './page.ts';
import { currentCheck } from './queue.ts';
import { rememberEach, rememberLast } from './remember.ts';
import type { State } from './state.ts';
import { stateWord } from './words.ts';

/** The units that the filter lets through. The selected one stays, whatever becomes of it. */
export function shownUnits(state: State): UnitView[] {
  const { fleet, filter, selected, key, front } = state;
  if (!fleet) return [];
  return filter
    ? filtered(fleet.units)(filter, prefixOf(state), key === front ? selected : null)
    : fleet.units;
}

const filtered = rememberEach(
  (units: UnitView[]) =>
    rememberLast((filter: string, prefix: string, selected: string | null) => {
      const passes = matcher(filter, prefix);
      return units.filter((unit) => unit.id === selected || passes(unit));
    }),
  [],
);

/** What stands before a unit's id in its name, where there may be several repositories. */
export const prefixOf = ({ fleets, repository }: State): string => (fleets ? `${repository}/` : '');

/** Every word must be found in the id, the state, the title or the agent; one with a slash, also in the whole name. */
export function matcher(filter: string, prefix: string): (unit: UnitView) => boolean {
  const words = filter.toLowerCase().split(' ');
  return (unit) => {
    const text =
      `${unit.id} ${unit.state} ${stateWord(unit)} ${unit.title} ${unit.agent ?? ''}`.toLowerCase();
    const name = `${prefix}${unit.id}`.toLowerCase();
    return words.every((word) => text.includes(word) || (word.includes('/') && name.includes(word)));
  };
}

export const unitById = (fleet: FleetView | null, id: string | null | undefined): UnitView | undefined =>
  fleet && id ? byId(fleet.units).get(id) : undefined;

const byId = rememberEach((units: UnitView[]) => new Map(units.map((unit) => [unit.id, unit])), []);

/** The unit that the screen is about. There is none while the inbox's cursor is on the run as a whole, or the cursor in another repository. */
export function currentUnit(state: State): UnitView | undefined {
  if (state.key !== state.front) return undefined;
  const page = state.pages.at(-1);
  if (page) return unitById(state.fleet, page.unit);
  if (state.tab === 'panes') return unitById(state.fleet, currentTile(state)?.unit);
  if (state.tab === 'queue') {
    const units = currentCheck(state)?.units;
    return unitById(state.fleet, units?.find((id) => id === state.selected) ?? units?.[0]);
  }
  return focusedItem(state)?.unit === null ? undefined : unitById(state.fleet, state.selected);
}

/** What a key acts on: the marked units, or those of the item under the inbox's cursor, in the order added. */
export function targets(state: State): UnitView[] {
  const { fleet, marked, pages, tab } = state;
  const ids = marked.size > 0 || tab !== 'units' ? marked : new Set(focusedItem(state)?.units);
  if (fleet && ids.size > 0 && pages.length === 0) return fleet.units.filter(({ id }) => ids.has(id));
  const unit = currentUnit(state);
  return unit ? [unit] : [];
}

export const panesOf = ({ fleet }: State, unit: string | undefined): PaneView[] =>
  fleet?.panes.filter((pane) => pane.unit === unit) ?? [];

const currentTile = ({ fleet, tile }: State): PaneView | undefined =>
  fleet?.panes.find((pane) => pane.key === tile);

/** The pane on show for the current unit: the one that was asked for, or else one that needs a person. */
export function currentPane(state: State): PaneView | undefined {
  const panes = panesOf(state, currentUnit(state)?.id);
  const asked = state.tab === 'panes' ? state.tile : focusedItem(state)?.attempt;
  return panes.find(({ key }) => key === asked) ?? panes.find(({ dialog }) => dialog) ?? panes[0];
}

const focusedItem = ({ fleet, focus }: State): Attention | undefined =>
  fleet?.attention.find((item) => item.key === focus);

/** What waits for a person on the current unit, the item under the inbox's cursor first. */
export function currentItems(state: State): Attention[] {
  const focused = focusedItem(state);
  const unit = currentUnit(state);
  if (!unit) return focused ? [focused] : [];
  const items = state.fleet?.attention.filter((item) => isAbout(item, unit.id)) ?? [];
  return items.sort((a, b) => Number(b === focused) - Number(a === focused));
}

export const unitsOf = ({ unit, units }: Attention): string[] => units ?? (unit ? [unit] : []);

/** The first thing that waits on each unit. */
export const itemsByUnit = rememberEach(
  (items: Attention[]) =>
    new Map(items.toReversed().flatMap((item) => unitsOf(item).map((id) => [id, item]))),
  [],
);

export const isUnseen = ({ seen }: State, unit: UnitView): boolean =>
  (hasEnded(unit) || awaits(unit, 'decision')) && seen.get(unit.id) !== unit.since;

export const readerOf = ({ pages, ledger }: State): Reader => (pages.at(-1) ?? ledger).reader;

/** `/` searches what is being read, and anywhere else filters the units. */
export const isReading = ({ pages, tab }: State): boolean => pages.length > 0 || tab === 'ledger';

export const searchOf = (state: State): string => (isReading(state) ? readerOf(state).search : state.filter);
