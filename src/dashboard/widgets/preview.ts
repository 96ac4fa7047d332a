import { oneLine } from '../../core/text.ts';
import type { Attention, PaneView, UnitView } from '../../core/view/types.ts';
import { qualified } from '../model/fleets.ts';
import { rememberLast } from '../model/remember.ts';
import { currentItems, currentPane, currentUnit } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { joined, type Line, span } from '../text/line.ts';
import { atRest } from './at-rest.ts';
import { fleetNote } from './fleets.ts';
import { workerName } from './hosts.ts';
import { isToRead, itemSection } from './item.ts';
import { activityMark, age, cost, DOT, devLine, said } from './marks.ts';
import { nextStep } from './next-step.ts';
import { askedRows, paneRows } from './pane.ts';
import { rule, sections } from './sections.ts';
import type { Area, Content, Widget } from './widget.ts';

/** The current unit: what it waits for, then its live pane or, without one, its work and what comes next. */
export const preview: Widget = (state, area) => {
  const unit = currentUnit(state);
  const pane = currentPane(state);
  const title = unit
    ? [span(qualified(state, unit.id), 'bold'), DOT, span(oneLine(unit.title, area.width))]
    : [span(state.fleets ? state.repository : 'The run', 'bold')];
  const note = fleetNote(state, area.width);
  const room = { ...area, height: Math.max(0, area.height - note.length) };
  const content = unit && pane ? live(state, unit, pane, room) : still(state, unit, room.width, room.height);
  return { title, ...content, rows: [...note, ...content.rows] };
};

/** The panel is drawn at each tick of the clock, on which a unit with no pane does not depend. */
const still = rememberLast((state: State, unit: UnitView | undefined, width: number, height: number) =>
  atRest(state, unit, { width, height }),
);

/** What a dialog is about often stands on the rows above it. */
const ABOVE_DIALOG = 8;

function live(state: State, unit: UnitView, pane: PaneView, area: Area): Content {
  const { width, height } = area;
  const items = currentItems(state);
  const asked = items.filter(({ kind }) => kind !== 'dialog').slice(0, 2);
  const head = [
    paneStatus(pane, items, area.now),
    ...(unit.dev ? [devLine(unit)] : []),
    ...(asked.length > 0 ? nextStep(state, undefined, asked[0], width) : []),
    ...(unit.nextAction && asked.length === 0
      ? [[span('next: ', 'dim'), span(oneLine(unit.nextAction, width))]]
      : []),
  ];
  const room = height - head.length;
  const told = sections(
    asked.map((item) => itemSection(item, unit, area)),
    width,
    asked.some(isToRead) ? room : Math.ceil(room / 2),
  );
  const needed =
    pane.dialog && !asked.some(isToRead) ? askedRows(pane.dialog, width).length + ABOVE_DIALOG : 0;
  const top = [...head, ...told, rule('', width)].slice(0, Math.max(0, height - needed));
  return {
    rows: [...top, ...paneRows(state, pane, { width, height: height - top.length })],
    footer: said([workerName(pane), pane.agent, cost(pane.usage)].filter(Boolean).join(' · '), 'dim'),
  };
}

function paneStatus(pane: PaneView, items: Attention[], now: number): Line {
  const item = items.find(({ attempt }) => attempt === pane.key);
  // Which rule found an agent to be at work is of no interest while it is.
  const reason = pane.activity === 'working' && pane.reason.startsWith('rule ') ? '' : pane.reason;
  const why = item ? '' : oneLine(pane.heartbeat?.note || reason, 200);
  return joined(
    [[activityMark(pane.activity, item), span(` ${age(now - pane.since)}`, 'dim')], said(why, 'dim')],
    DOT,
  );
}
