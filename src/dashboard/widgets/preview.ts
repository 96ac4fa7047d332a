import { counted, oneLine, shortSha } from '../../core/text.ts';
import type { Attention, PaneView, UnitView } from '../../core/view/types.ts';
import type { Loaded } from '../model/page.ts';
import { currentItems, currentPane, currentUnit } from '../model/selection.ts';
import { joined, type Line, span, truncate } from '../text/line.ts';
import { expandTabs, paragraph, wrap } from '../text/wrap.ts';
import { activityMark, age, cost, DOT, kindMark, pipeline, pullMark, stateMark } from './marks.ts';
import { paneRows } from './tile.ts';
import type { Area, Widget } from './widget.ts';

/** The current unit: what it waits for, then its live pane or, without one, where it stands. */
export const preview: Widget = (state, area) => {
  const unit = currentUnit(state);
  const items = currentItems(state);
  const { width, height } = area;
  if (!unit)
    return { title: [span('The run', 'bold')], rows: items.flatMap((item) => waiting(item, width, height)) };

  const pane = currentPane(state);
  const most = pane ? Math.ceil(height / 5) : height >> 1;
  const said = unit.note && !items.some(({ text }) => text.includes(unit.note ?? '')) ? unit.note : null;
  const head = [
    ...items.slice(0, 2).flatMap((item) => waiting(item, width, most)),
    ...(said && !pane ? clipped(paragraph(said, width), most, width) : []),
    ...(unit.nextAction ? [[span('next: ', 'accent'), span(oneLine(unit.nextAction, width))]] : []),
  ];
  const title = [span(unit.id, 'bold'), DOT, span(oneLine(unit.title, width))];
  if (pane) {
    const top = [paneStatus(pane, area.now), ...head, rule('', width)];
    const rows = [...top, ...paneRows(pane, { ...area, height: height - top.length })];
    return { title, rows, footer: paneFacts(pane) };
  }
  const top = [standing(unit), ...head, ...(unit.headSha ? wrap(pipeline(unit.flags), width) : [])];
  const loaded = state.loaded?.detail.id === unit.id ? state.loaded : null;
  const rows = [...top, ...(loaded ? excerpt(loaded, { ...area, height: height - top.length - 1 }) : [])];
  return { title, rows, footer: cost(unit.usage) ? [span(cost(unit.usage), 'dim')] : [] };
};

const waiting = (item: Attention, width: number, most: number): Line[] =>
  clipped(
    wrap([span('! ', 'warn bold'), kindMark(item), span(`: ${oneLine(item.text)}`)], width, 2),
    most,
    width,
  );

const clipped = (rows: Line[], most: number, width: number): Line[] =>
  rows.length <= most
    ? rows
    : [...rows.slice(0, most - 1), truncate([...(rows[most - 1] ?? []), span(' …')], width)];

const rule = (label: string, width: number): Line => [
  span((label && `┄ ${label} `).padEnd(width, '┄'), 'dim'),
];

function paneStatus(pane: PaneView, now: number): Line {
  const clock = span(` ${age(now - pane.since)}`, 'dim');
  const why = pane.heartbeat?.note || pane.reason;
  return [activityMark(pane.activity), clock, DOT, span(oneLine(why, 200), 'dim')];
}

const paneFacts = ({ role, attempt, agent, usage }: PaneView): Line => [
  span([`${role} ${attempt}`, agent, cost(usage)].filter(Boolean).join(' · '), 'dim'),
];

function standing(unit: UnitView): Line {
  const facts = [
    unit.park?.class,
    unit.headSha && shortSha(unit.headSha),
    unit.round > 0 && `round ${unit.round}`,
  ];
  const rest = facts.flatMap((fact) => (fact ? [[span(fact)]] : []));
  return joined([[stateMark(unit.state)], pullMark(unit, 'long'), ...rest], DOT);
}

/** What there is to mend, or what the builder says it did; and the last screen or the task. */
function excerpt({ detail, excerpt: { of, lines } }: Loaded, { width, height }: Area): Line[] {
  const findings = detail.findings.flatMap((text) =>
    wrap([span('✗ ', 'bad'), span(oneLine(text, 400))], width, 2),
  );
  const summary = detail.summary ? paragraph(oneLine(detail.summary), width) : [];
  const label = findings.length > 0 ? counted(detail.findings.length, 'finding') : 'summary';
  const words = clipped(findings.length > 0 ? findings : summary, Math.max(1, height >> 1), width);
  const top = words.length > 0 ? [rule(label, width), ...words] : [];
  const room = Math.max(0, height - top.length);
  if (of === 'task')
    return [
      ...top,
      rule('task', width),
      ...paragraph(
        lines
          .slice(0, room)
          .join('\n')
          .slice(0, width * room),
        width,
      ),
    ];
  const last = lines.slice(Math.max(0, lines.length - room));
  return [...top, rule('last screen', width), ...last.map((line) => [span(expandTabs(line), 'dim')])];
}
