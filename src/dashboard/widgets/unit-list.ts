import { oneLine } from '../../core/text.ts';
import { hasEnded } from '../../core/unit/states.ts';
import type { PaneView, UnitView } from '../../core/view/types.ts';
import { everyFleet, listOf } from '../model/fleets.ts';
import { rememberEach } from '../model/remember.ts';
import { currentUnit, isUnseen, itemsByUnit, panesOf } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { fit, gap, joined, type Line, listRow, type Span, span, spread, widthOf } from '../text/line.ts';
import { fleetHeading } from './fleets.ts';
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

export const unitList: Widget = (front, area) => {
  const mostForId = Math.max(area.width - STATE_WIDTH - STATUS_WIDTH - 5, area.width >> 2);
  const column = Math.max(...everyFleet(front).map(({ fleet }) => statusWidth(fleet?.units)));
  return unitRows(front, area, windowTop, mostForId, (unit, room, state) => [
    ...fit([stateMark(unit)], STATE_WIDTH),
    ...(room > STATE_WIDTH + 3
      ? [gap(1), ...facts(state, unit, room - STATE_WIDTH - 1, column, area.now)]
      : []),
  ]);
};

/** What follows a unit's state. As room runs out the task goes first, then the clock, then the size. */
function facts(state: State, unit: UnitView, room: number, column: number, now: number): Line {
  const [pane] = panesOf(state, unit.id);
  const status = statusOf(state, unit, pane);
  const stat = state.sizes.get(unit.headSha ?? '');
  const size = stat ? sizeMark(stat) : [];
  const title = pane?.host ? [span(`${pane.host} `, 'accent'), ...titleOf(unit)] : titleOf(unit);
  const clock = [span(age(now - (pane ?? unit).since).padStart(CLOCK_WIDTH), 'dim')];
  const both = joined([size, clock], gap(1));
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

const statusWidth = rememberEach(
  (units: UnitView[]) =>
    units.reduce(
      (most, unit) => Math.max(most, clashOf(unit)?.width ?? 0, unit.park ? parkWord(unit.park).length : 0),
      STATUS_WIDTH,
    ),
  [],
);

/** A list of the units that is drawn only as far as it shows. `rest` is what follows a unit's name. */
export function unitRows(
  front: State,
  { width, height }: Area,
  topOf: ReturnType<typeof listWindow>,
  mostForId: number,
  rest: (unit: UnitView, room: number, state: State) => Line,
): Content {
  const list = listOf(front);
  const current = currentUnit(front);
  const top = topOf(list.cursor, list.count, height);
  const longest = Math.max(...everyFleet(front).map(({ fleet }) => longestId(fleet?.units)));
  const idWidth = Math.max(4, Math.min(longest, mostForId, 32));

  const rows = list.rows(top, top + height).map(({ state, unit }, row) => {
    if (!unit) return fleetHeading(state, width, top + row === list.cursor);
    const waiting = itemsByUnit(state.fleet?.attention);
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
    return listRow([...name, ...rest(unit, width - widthOf(name), state)], width, selected, {
      kind: 'unit',
      id: unit.id,
      fleet: state.key,
    });
  });

  const filter = front.filter ? [span(`/${front.filter}`, 'warn')] : [];
  const marks = everyFleet(front).reduce((sum, { marked }) => sum + marked.size, 0);
  const marked = marks > 0 ? [span(`${marks} marked`, 'review')] : [];
  const place = current && list.cursor >= 0 ? [span(list.place, 'dim')] : [];
  return {
    rows: rows.length > 0 || !front.filter ? rows : [[span('No unit matches. Esc clears.', 'dim')]],
    title: [span('Units', 'bold')],
    corner: filter,
    footer: joined([marked, place], DOT),
  };
}

const longestId = rememberEach(
  (units: UnitView[]) => units.reduce((most, { id }) => Math.max(most, id.length), 0),
  [],
);
