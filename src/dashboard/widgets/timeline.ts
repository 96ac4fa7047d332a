import type { Role } from '../../core/roles.ts';
import type { AttemptView } from '../../core/view/types.ts';
import type { State } from '../model/state.ts';
import { capsOver, columnOf, peaks, type Scale, scaleOf } from '../model/timeline.ts';
import { fit, gap, joined, type Line, slice, span } from '../text/line.ts';
import { elapsed, stateMark } from './marks.ts';
import { unitRows } from './unit-list.ts';
import { listWindow, type Widget } from './widget.ts';

type Cell = [sign: string, style: string];

const BARS: Record<Role, Cell> = {
  builder: ['■', 'busy'],
  reviewer: ['═', 'review'],
  triager: ['─', 'accent'],
  planner: ['┄', 'accent'],
};
const DIED: Cell = ['✗', 'bad'];
const NOTHING: Cell = [' ', ''];
const EIGHTHS = ' ▁▂▃▄▅▆▇█';

/** Both panels leave this much for names, so that their columns are the same moments. */
function labelWidth({ fleet }: State, width: number): number {
  const longest = fleet?.units.reduce((most, { id }) => Math.max(most, id.length), 4) ?? 4;
  return Math.min(longest, Math.floor(width / 4), 32) + 5 + stateWidth(width);
}

/** On a narrow screen a state is its sign alone. */
const stateWidth = (width: number): number => (width < 56 ? 2 : 12);

export const livePanesChart: Widget = (state, { width, height, now }) => {
  const title = [span('Live panes', 'bold')];
  if (!state.timeline?.attempts.length) return { title, rows: [[span('No pane has run yet.', 'dim')]] };
  const labels = labelWidth(state, width);
  const scale = scaleOf(state.timeline, width - labels, now);
  const live = peaks(state.timeline.attempts, scale);
  const caps = capsOver(state.timeline, scale);
  const top = Math.max(1, ...live, ...caps);
  const levels = height - 1;

  const rows = Array.from({ length: levels }, (_, row) => {
    const floor = levels - 1 - row;
    const cells = caps.map((cap, column): Cell => {
      const filled = Math.round((((live[column] ?? 0) * levels) / top - floor) * 8);
      if (filled > 0)
        return [EIGHTHS.charAt(Math.min(8, filled)), (live[column] ?? 0) >= cap ? 'warn' : 'busy'];
      return Math.max(0, Math.ceil((cap * levels) / top) - 1) === floor ? ['┄', 'warn'] : NOTHING;
    });
    return [
      span(`${row === 0 ? top : ''} ${row === 0 ? '┤' : '│'}`.padStart(labels), 'dim'),
      ...merged(cells),
    ];
  });
  const corner = [span(`peak ${Math.max(...live)}  `), span(`┄ cap ${caps.at(-1)}`, 'warn')];
  return { title, corner, rows: [...rows, [gap(labels - 1), axis(scale)]] };
};

function axis({ step, columns }: Scale): Line[number] {
  const every = step < 1000 || columns < 60 ? 10 : 20;
  const marks = Array.from({ length: Math.floor(columns / every) || 1 }, (_, mark) =>
    `${mark === 0 ? '└' : '┴'} ${elapsed(Math.round((mark * every * step) / 1000))} `.padEnd(every, '─'),
  );
  return span(marks.join('').padEnd(columns + 1, '─'), 'dim');
}

const windowTop = listWindow();

/** A row for each unit, with a bar for each attempt on it. */
export const attemptBars: Widget = (state, area) => {
  const { timeline } = state;
  const labels = labelWidth(state, area.width);
  const scale = timeline && scaleOf(timeline, area.width - labels, area.now);
  const list = unitRows(state, area, windowTop, labels - 5 - stateWidth(area.width), (unit) => {
    const attempts = timeline?.attempts.filter((attempt) => attempt.unit === unit.id) ?? [];
    return [
      ...fit(slice([stateMark(unit)], 0, stateWidth(area.width) - 1), stateWidth(area.width)),
      ...(scale ? bars(attempts, scale) : []),
    ];
  });
  const legend = [...Object.entries(BARS), ['died', DIED] as const].map(([name, [sign, style]]) => [
    span(sign, style),
    span(` ${name}`, 'dim'),
  ]);
  return {
    ...list,
    title: [span('Attempts', 'bold')],
    corner: state.filter ? list.corner : joined(legend.slice(0, area.width < 56 ? 2 : 4), gap(2)),
  };
};

function bars(attempts: AttemptView[], scale: Scale): Line {
  const cells = Array.from({ length: scale.columns }, () => NOTHING);
  for (const { role, startedAt, closedAt } of attempts) {
    cells.fill(BARS[role], columnOf(scale, startedAt), columnOf(scale, closedAt ?? scale.end) + 1);
  }
  for (const { end, closedAt } of attempts)
    if (closedAt && end?.kind === 'died') cells[columnOf(scale, closedAt)] = DIED;
  return merged(cells);
}

/** One span for each stretch of cells in one style. */
function merged(cells: Cell[]): Line {
  const stretches: Cell[] = [];
  for (const [sign, style] of cells) {
    const last = stretches.at(-1);
    if (last?.[1] === style) last[0] += sign;
    else stretches.push([sign, style]);
  }
  return stretches.map(([text, style]) => span(text, style));
}
