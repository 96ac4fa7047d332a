import type { Attention, PaneView, UnitView } from '../../core/view/types.ts';
import { rememberLast } from './remember.ts';
import { currentUnit, prefixOf, shownUnits } from './selection.ts';
import type { State } from './state.ts';

/** What belongs to the screen. Every other field of a state is its repository's own. */
export const SHARED = [
  'size',
  'banner',
  'fleets',
  'front',
  'tab',
  'dialog',
  'finding',
  'notice',
  'filter',
] as const satisfies (keyof State)[];

/** The state of each repository on screen. */
export const everyFleet = rememberLast((state: State): State[] => {
  const shared = Object.fromEntries(SHARED.map((field) => [field, state[field]]));
  return state.fleets?.map((own) => (own.key === state.key ? state : { ...own, ...shared })) ?? [state];
});

export const markedFleets = (state: State): State[] =>
  everyFleet(state).filter(({ marked }) => marked.size > 0);

/** A unit's name, with its repository's where there may be several. */
export const qualified = (state: State, name: string): string => prefixOf(state) + name;

/** A title or a message, likewise. */
export const signed = ({ fleets, repository }: State, text: string): string =>
  fleets?.length ? `${repository}: ${text}` : text;

export type Item = { state: State; item: Attention };

/** What waits in any repository, longest waiting first. */
export const inboxOf = rememberLast((front: State): Item[] => {
  const items = everyFleet(front).flatMap(
    (state) => state.fleet?.attention.map((item) => ({ state, item })) ?? [],
  );
  return front.fleets ? items.sort((a, b) => a.item.since - b.item.since) : items;
});

export const isFocused = ({ state, item }: Item): boolean =>
  state.key === state.front && item.key === state.focus;

export type Tile = { state: State; pane: PaneView };

export const panesOfAll = rememberLast((front: State): Tile[] =>
  everyFleet(front).flatMap((state) => state.fleet?.panes.map((pane) => ({ state, pane })) ?? []),
);

export const hasCursor = ({ state, pane }: Tile): boolean =>
  state.key === state.front && pane.key === state.tile;

/** With no unit, it is the heading of a repository. */
export type Row = { state: State; unit?: UnitView };

type Section = { state: State; units: UnitView[] };

/**
 * The list of units, of which only the rows that are asked for are made. The cursor stops at each unit, and at the
 * heading of a repository that shows none. A timeline is of one run, and so lists one repository.
 */
export const listOf = rememberLast((front: State) => {
  const headed = front.fleets !== null && front.tab !== 'timeline';
  const sections: Section[] = (headed ? everyFleet(front) : [front])
    .map((state) => ({ state, units: shownUnits(state) }))
    .filter(({ units }) => units.length > 0 || (headed && !front.filter));
  const rowsIn = ({ units }: Section): number => units.length + Number(headed);
  const stopsIn = ({ units }: Section): number => Math.max(1, units.length);
  const unitsIn = ({ units }: Section): number => units.length;
  const sum = (size: (section: Section) => number, end = sections.length): number =>
    sections.slice(0, end).reduce((total, section) => total + size(section), 0);

  const here = Math.max(
    0,
    sections.findIndex(({ state }) => state === front),
  );
  const units = sections[here]?.state === front ? sections[here].units : null;
  const at = units?.findIndex(({ id }) => id === front.selected) ?? -1;
  const isOnList = units?.length === 0 || (at >= 0 && currentUnit(front) !== undefined);

  return {
    count: sum(rowsIn),
    /** Its row; -1 while it is on none. */
    cursor: isOnList ? sum(rowsIn, here) + Number(headed) + at : -1,
    place: `${sum(unitsIn, here) + at + 1} of ${sum(unitsIn)}`,
    rows(from: number, to: number): Row[] {
      let start = 0;
      return sections.flatMap((section) => {
        const { state, units } = section;
        const heading = headed && start >= from && start < to ? [{ state }] : [];
        const first = start + Number(headed);
        start += rowsIn(section);
        const shown = units.slice(Math.max(0, from - first), Math.max(0, to - first));
        return [...heading, ...shown.map((unit) => ({ state, unit }))];
      });
    },
    /** Where the cursor comes to be, that many stops on. */
    stops(by: number): Row | undefined {
      const from = sum(stopsIn, here) + (units?.length === 0 ? 0 : at);
      let left = Math.max(0, Math.min(sum(stopsIn) - 1, from + by));
      for (const section of sections) {
        if (left < stopsIn(section)) return { state: section.state, unit: section.units[left] };
        left -= stopsIn(section);
      }
      return undefined;
    },
  };
});
