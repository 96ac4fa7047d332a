import { oneLine } from '../../core/text.ts';
import { hasEnded } from '../../core/unit/states.ts';
import type { PaneView, UnitView } from '../../core/view/types.ts';
import { rememberLast } from '../model/remember.ts';
import { currentUnit, isUnseen, itemsByUnit, panesOf, shownUnits } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { fit, gap, joined, type Line, listRow, type Span, span, spread, widthOf } from '../text/line.ts';
import {
  activityMark,
  age,
  cursorMark,
  DOT,
  isMereState,
  needMark,
  parkWord,
  pullMark,
  sizeMark,
  stateMark,
} from './marks.ts';
import { type Area, type Content, listWindow, type Widget } from './widget.ts';

const STATE_WIDTH = 11;
const STATUS_WIDTH = 11;
const SIZE_WIDTH = 9;
const CLOCK_WIDTH = 3;
const LEAST_TITLE = 10;

const windowTop = listWindow();

export const unitList: Widget = (state, area) => {
  const mostForId = Math.max(area.width - STATE_WIDTH - STATUS_WIDTH - 5, area.width >> 2);
  return unitRows(state, area, windowTop, mostForId, (unit, room) => [
    ...fit([stateMark(unit)], STATE_WIDTH),
    ...(room > STATE_WIDTH + 3 ? [gap(1), ...facts(state, unit, room - STATE_WIDTH - 1, area.now)] : []),
  ]);
};

/** What follows a unit's state. As room runs out the task goes first, then the clock, then the size. */
function facts(state: State, unit: UnitView, room: number, now: number): Line {
  const [pane] = panesOf(state, unit.id);
  const status = statusOf(state, unit, pane);
  const stat = state.sizes.get(unit.headSha ?? '');
  const size = stat ? sizeMark(stat) : [];
  const title = pane?.host ? [span(`${pane.host} `, 'accent'), ...titleOf(unit)] : titleOf(unit);
  const clock = [span(age(now - (pane ?? unit).since).padStart(CLOCK_WIDTH), 'dim')];
  const both = joined([size, clock], gap(1));
  const column = statusWidth(state.fleet?.units);
  if (room > column + LEAST_TITLE + SIZE_WIDTH + CLOCK_WIDTH)
    return spread([...fit(status, column), gap(1), ...title], both, room);

  const right =
    [both, size.length > 0 ? size : clock].find((end) => widthOf([...status, ...end]) < room) ?? [];
  const hasTitle = room > LEAST_TITLE + SIZE_WIDTH || (size.length === 0 && room > LEAST_TITLE + CLOCK_WIDTH);
  return spread(status.length === 0 && hasTitle ? title : status, right, room);
}

const titles = new WeakMap<UnitView, Line>();

/** Rows are drawn again each second for their clocks, and a unit that has not changed is the same object. */
function titleOf(unit: UnitView): Line {
  const title = titles.get(unit) ?? [span(oneLine(unit.title, 100), hasEnded(unit) ? 'dim' : '')];
  titles.set(unit, title);
  return title;
}

/** The one thing most worth knowing beside its state. */
function statusOf({ fleet, size }: State, unit: UnitView, pane: PaneView | undefined): Line {
  const item = itemsByUnit(fleet?.attention).get(unit.id);
  if (item && !isMereState(item) && item.kind !== 'parked' && item.kind !== 'answer') return [needMark(item)];
  if (pane) return [activityMark(pane.activity)];
  if (unit.dev) return [span(`on ${/:\d+/.exec(unit.dev.address ?? '')?.[0] ?? 'no port'}`, 'busy')];
  const clash = clashOf(unit);
  if (clash) return [clash];
  if (unit.park)
    return [span(item || unit.park.class !== 'needs-human' ? parkWord(unit.park) : 'waits', 'dim')];
  if (unit.github.pull) return pullMark(unit, 'short');
  // With no checks at all the header says so, and a short row has more use for the size.
  return unit.unchecked && (fleet?.run.checks || size.width >= 100) ? [span('unchecked', 'warn')] : [];
}

function clashOf({ clashes }: UnitView): Span | undefined {
  if (clashes.some(({ unit }) => unit === null)) return span('clash: base', 'bad');
  return clashes[0] && span(oneLine(`clash: ${clashes[0].unit}`, 20), 'warn');
}

const statusWidth = rememberLast((units: UnitView[] = []) =>
  units.reduce(
    (most, unit) => Math.max(most, clashOf(unit)?.width ?? 0, unit.park ? parkWord(unit.park).length : 0),
    STATUS_WIDTH,
  ),
);

/** A list of the units that is drawn only as far as it shows. `rest` is what follows a unit's name. */
export function unitRows(
  state: State,
  { width, height }: Area,
  topOf: ReturnType<typeof listWindow>,
  mostForId: number,
  rest: (unit: UnitView, room: number) => Line,
): Content {
  const units = shownUnits(state);
  const current = currentUnit(state);
  const cursor = current ? units.indexOf(current) : -1;
  const top = topOf(cursor, units.length, height);
  const idWidth = Math.max(4, Math.min(longestId(state.fleet?.units ?? units), mostForId, 32));
  const waiting = itemsByUnit(state.fleet?.attention);

  const rows = units.slice(top, top + height).map((unit) => {
    const selected = unit === current;
    const unseen = isUnseen(state, unit);
    const flag = waiting.has(unit.id) ? span('!', 'warn bold') : span(unseen ? '•' : ' ', 'accent bold');
    const name = [
      cursorMark(selected),
      span(state.marked.has(unit.id) ? '*' : ' ', 'review bold'),
      ...fit([span(unit.id, selected || unseen ? 'bold' : '')], idWidth),
      gap(1),
      flag,
      gap(1),
    ];
    return listRow([...name, ...rest(unit, width - widthOf(name))], width, selected, {
      kind: 'unit',
      id: unit.id,
    });
  });

  const filter = state.filter ? [span(`/${state.filter}`, 'warn')] : [];
  const marked = state.marked.size > 0 ? [span(`${state.marked.size} marked`, 'review')] : [];
  const place = cursor >= 0 ? [span(`${cursor + 1} of ${units.length}`, 'dim')] : [];
  return {
    rows: rows.length > 0 || !state.filter ? rows : [[span('No unit matches. Esc clears.', 'dim')]],
    title: [span('Units', 'bold')],
    corner: filter,
    footer: joined([marked, place], DOT),
  };
}

const longestId = rememberLast((units: UnitView[]) =>
  units.reduce((most, { id }) => Math.max(most, id.length), 0),
);
