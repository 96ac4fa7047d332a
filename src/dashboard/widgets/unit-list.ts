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
const SIZE_WIDTH = 11;
const CLOCK_WIDTH = 4;
const LEAST_TITLE = 10;

const windowTop = listWindow();

/** After its name a unit has its state, its status, its task, its size and a clock, or as many as there is room for. */
export const unitList: Widget = (state, area) =>
  unitRows(
    state,
    area,
    windowTop,
    Math.max(area.width - STATE_WIDTH - STATUS_WIDTH - 5, area.width >> 2),
    (unit, room) => {
      const [pane] = panesOf(state, unit.id);
      const standing = fit([stateMark(unit)], STATE_WIDTH + 1);
      const status = statusOf(state, unit, pane);
      const stat = state.sizes.get(unit.headSha ?? '');
      const size = stat ? sizeMark(stat) : [];
      const title = [span(oneLine(unit.title, room), hasEnded(unit) ? 'dim' : '')];
      const bare = span(age(area.now - (pane ?? unit).since).padStart(CLOCK_WIDTH - 1), 'dim');
      const clock = span(` ${bare.text}`, 'dim');
      const spare = room - STATE_WIDTH - 1;

      if (spare >= STATUS_WIDTH + LEAST_TITLE + SIZE_WIDTH + CLOCK_WIDTH) {
        const what = [...fit(status, statusWidth(state.fleet?.units)), gap(1), ...title];
        return spread([...standing, ...what], [...size, clock], room);
      }
      const news = status.length > 0 && !isRoutine(unit, status) ? status : [];
      const most =
        [news, size, status].find((line) => line.length > 0) ??
        (spare > LEAST_TITLE + CLOCK_WIDTH ? title : []);
      const both = most === news && widthOf([...news, ...size]) + 1 + CLOCK_WIDTH < spare;
      const right = [
        ...(both ? size : []),
        ...(most === title || widthOf(most) + CLOCK_WIDTH <= spare ? [both ? clock : bare] : []),
      ];
      return spread([...standing, ...most], right, room);
    },
  );

/** The header says as much when no checks are configured, so in a narrow list that yields to the size. */
const isRoutine = (unit: UnitView, [first]: Line): boolean => unit.unchecked && first?.text === 'unchecked';

/** The one thing most worth knowing beside its state. */
function statusOf({ fleet }: State, unit: UnitView, pane: PaneView | undefined): Line {
  const item = itemsByUnit(fleet?.attention).get(unit.id);
  if (item && !isMereState(item) && item.kind !== 'parked' && item.kind !== 'answer') return [needMark(item)];
  if (pane) return [activityMark(pane.activity)];
  if (unit.dev) return [span(`on ${/:\d+/.exec(unit.dev.address ?? '')?.[0] ?? 'no port'}`, 'busy')];
  const clash = clashOf(unit);
  if (clash) return [clash];
  if (unit.park)
    return [span(item || unit.park.class !== 'needs-human' ? parkWord(unit.park) : 'waits', 'dim')];
  if (unit.github.pull) return pullMark(unit, 'short');
  return unit.unchecked ? [span('unchecked', 'warn')] : [];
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
