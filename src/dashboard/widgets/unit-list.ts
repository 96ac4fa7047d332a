import { oneLine } from '../../core/text.ts';
import type { UnitView } from '../../core/view/types.ts';
import { rememberLast } from '../model/remember.ts';
import { currentUnit, isUnseen, panesOf, shownUnits } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { fit, gap, joined, type Line, listRow, span, spread, widthOf } from '../text/line.ts';
import { activityMark, age, cursorMark, DOT, pullMark, stateMark } from './marks.ts';
import { type Area, type Content, listWindow, type Widget } from './widget.ts';

const STATE_WIDTH = 11;
const ACTIVITY_WIDTH = 11;

const windowTop = listWindow();

export const unitList: Widget = (state, area) =>
  unitRows(state, area, windowTop, area.width - STATE_WIDTH - 5, (unit, room) => {
    const [pane] = panesOf(state, unit.id);
    const clock = [span(age(area.now - (pane ?? unit).since).padStart(3), 'dim')];
    const standing = [...fit([stateMark(unit.state)], STATE_WIDTH), gap(1)];
    const parked = unit.park && [span(unit.park.class, 'dim')];
    const status = pane
      ? [activityMark(pane.activity)]
      : (parked ??
        (unit.unchecked && !unit.github.pull ? [span('unchecked', 'warn')] : pullMark(unit, 'short')));
    const title = [span(oneLine(unit.title, room), unit.state === 'merged' ? 'dim' : '')];
    const spare = room - STATE_WIDTH - 5;
    if (spare < 1) return [stateMark(unit.state)];
    if (spare > 2 * ACTIVITY_WIDTH)
      return spread([...standing, ...fit(status, ACTIVITY_WIDTH), gap(1), ...title], clock, room);
    // In a narrow list the title yields to the status, and the clock to a status that is news.
    if (widthOf(status) > spare && status.length > 0 && !unit.park && pane?.activity !== 'working')
      return [...standing, ...status];
    const rest = status.length > 0 ? status : title;
    return spread(spare < 7 ? standing.slice(0, -1) : [...standing, ...rest], clock, room);
  });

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
  const waiting = new Set(state.fleet?.attention.map(({ unit }) => unit));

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
