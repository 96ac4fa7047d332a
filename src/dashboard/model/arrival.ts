import type { FleetView } from '../../core/view/types.ts';
import { unitById } from './selection.ts';
import type { State } from './state.ts';
import { outcomeWords } from './words.ts';

/** Takes in a new view of the fleet. The cursor opens on the first thing that waits, and then moves only if what it was on is gone. */
export function withFleet(state: State, fleet: FleetView | null): Partial<State> {
  const exists = (id: string | null): boolean => unitById(fleet, id) !== undefined;
  const first = state.fleet ? undefined : fleet?.attention[0];
  const selected = first?.unit ?? (exists(state.selected) ? state.selected : successor(state, fleet));
  return {
    fleet,
    problem: null,
    trouble: null,
    selected,
    focus: first?.key ?? state.focus,
    // A pane that closes leaves the cursor on no tile, so that a key meant for it cannot hit its neighbour.
    tile: state.fleet?.panes.length ? state.tile : (fleet?.panes[0]?.key ?? null),
    marked: new Set([...state.marked].filter(exists)),
    // The graph is of the whole run, and its unit only the one that is lit.
    pages: state.pages.filter(({ name, unit }) => (name === 'graph' ? fleet : exists(unit))),
  };
}

function successor(state: State, fleet: FleetView | null): string | null {
  if (!fleet || (state.filter && state.selected === null)) return null;
  const place = state.fleet?.units.findIndex(({ id }) => id === state.selected) ?? 0;
  return (fleet.units[Math.max(0, place)] ?? fleet.units.at(-1))?.id ?? null;
}

/** What has happened between two views that is worth a notification. */
export function newsBetween(before: FleetView | null, after: FleetView | null): string | null {
  if (!before || !after) return null;
  if (after.run.outcome && !before.run.outcome) return `${after.run.id}: ${outcomeWords(after)}`;
  const known = new Set(before.attention.map((item) => item.key));
  const [first, ...others] = after.attention.filter((item) => !known.has(item.key));
  if (!first) return null;
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return `${first.unit ?? after.run.id} needs you${more}: ${first.text}`;
}
