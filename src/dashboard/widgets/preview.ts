import { counted, oneLine, shortSha } from '../../core/text.ts';
import type { Attention, PaneView, UnitView } from '../../core/view/types.ts';
import { someOf } from '../../git/naming.ts';
import type { DiffStat } from '../../git/sizes.ts';
import type { Loaded, Size } from '../model/page.ts';
import { currentItems, currentPane, currentUnit } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { joined, type Line, span } from '../text/line.ts';
import { opening, wrap } from '../text/wrap.ts';
import {
  activityMark,
  age,
  cost,
  DOT,
  isMereState,
  needMark,
  parkWord,
  pipeline,
  pullMark,
  sizeMark,
  stateMark,
} from './marks.ts';
import { nextStep } from './next-step.ts';
import { askedRows, isToRead, itemRows, paneRows } from './pane.ts';
import { clipped, rule, type Section, sections } from './sections.ts';
import type { Area, Content, Widget } from './widget.ts';
import { workSections } from './work.ts';

/** The current unit: what it waits for, then its live pane or, without one, its work and what comes next. */
export const preview: Widget = (state, area) => {
  const unit = currentUnit(state);
  const pane = currentPane(state);
  const title = unit
    ? [span(unit.id, 'bold'), DOT, span(oneLine(unit.title, area.width))]
    : [span('The run', 'bold')];
  return { title, ...(unit && pane ? live(state, unit, pane, area) : atRest(state, unit, area)) };
};

/** What a dialog is about often stands on the rows above it. */
const ABOVE_DIALOG = 8;

function live(state: State, unit: UnitView, pane: PaneView, area: Area): Content {
  const { width, height } = area;
  const items = currentItems(state);
  const asked = items.filter(({ kind }) => kind !== 'dialog').slice(0, 2);
  const head = [
    paneStatus(pane, items, area.now),
    ...devRows(unit, width),
    ...(asked.length > 0 ? nextRows(state, undefined, asked[0], width) : []),
    ...(unit.nextAction ? [[span('next: ', 'accent'), span(oneLine(unit.nextAction, width))]] : []),
  ];
  const share = asked.some(isToRead) ? height - head.length - 1 : Math.ceil((height - head.length) / 2);
  const all = [
    ...head,
    ...sections(
      asked.map((item) => waiting(item, unit, area)),
      width,
      share,
    ),
    rule('', width),
  ];
  const needed = pane.dialog ? askedRows(pane.dialog, width).length + ABOVE_DIALOG : 0;
  const top = all.slice(0, Math.max(0, height - needed));
  const facts = [`${pane.role} ${pane.attempt}`, pane.agent, cost(pane.usage)];
  return {
    rows: [...top, ...paneRows(pane, { ...area, height: height - top.length })],
    footer: [span(facts.filter(Boolean).join(' · '), 'dim')],
  };
}

function paneStatus(pane: PaneView, items: Attention[], now: number): Line {
  const item = items.find(({ attempt }) => attempt === pane.key);
  const clock = span(` ${age(now - pane.since)}`, 'dim');
  const why = item ? '' : pane.heartbeat?.note || pane.reason;
  return joined(
    [[activityMark(pane.activity, item), clock], why ? [span(oneLine(why, 200), 'dim')] : []],
    DOT,
  );
}

const stills = new WeakMap<State, Content>();

/** The panel is drawn for each change of any pane in view, and this depends on none. */
function atRest(state: State, unit: UnitView | undefined, area: Area): Content {
  const known = stills.get(state);
  if (known) return known;
  const { width, height } = area;
  const items = currentItems(state);
  const told = items.filter((item) => !isMereState(item) || item.log);
  const note =
    items.find((item) => isMereState(item) && item.kind !== 'approval')?.text ??
    (items.length > 0 ? null : (unit?.park?.why ?? unit?.note));
  const loaded = unit && state.loaded?.detail.id === unit.id ? state.loaded : null;
  const size = state.sizes.get(unit?.headSha ?? '');
  const repeats = unit?.state === 'rejected' || told.some(isMereState);
  const top = [
    ...(unit ? wrap(standing(unit, height > 11 ? undefined : size, loaded), width, 2) : []),
    ...(unit?.headSha && height > 16 ? wrap(pipeline(unit), width) : []),
    ...(note && !repeats ? clipped(opening(note, area), Math.max(1, height >> 2), width) : []),
    ...(unit?.nextAction && unit.state === 'stopped'
      ? [[span('left to do: ', 'dim'), span(oneLine(unit.nextAction, width))]]
      : []),
    ...devRows(unit, width),
    ...clashRows(state, unit, width),
    ...nextRows(state, unit, items[0], width),
  ];
  const work = loaded ? workSections(loaded, size, area) : [];
  const toRead = told.some(isToRead);
  const asked = sections(
    told.slice(0, 3).map((item) => waiting(item, unit, area)),
    width,
    toRead || !loaded ? height - top.length : (height - top.length) >> 1,
  );
  const rows = [...top, ...asked, ...sections(work, width, height - top.length - asked.length)];
  const content = { rows, footer: unit && cost(unit.usage) ? [span(cost(unit.usage), 'dim')] : [] };
  stills.set(state, content);
  return content;
}

const nextRows = (
  { fleet }: State,
  unit: UnitView | undefined,
  item: Attention | undefined,
  width: number,
): Line[] => (fleet ? nextStep(fleet.run, unit, item, width) : []);

const devRows = (unit: UnitView | undefined, width: number): Line[] =>
  unit?.dev
    ? wrap([span('running at ', 'dim'), span(unit.dev.address ?? 'no address yet', 'busy bold')], width)
    : [];

const clashRows = ({ fleet }: State, unit: UnitView | undefined, width: number): Line[] =>
  (unit?.clashes ?? [])
    .slice(0, 2)
    .flatMap(({ unit: other, files }) =>
      wrap(
        [span(`clashes with ${other ?? fleet?.run.base} in ${someOf(files)}`, other ? 'warn' : 'bad')],
        width,
        2,
      ).slice(0, 2),
    );

function waiting(item: Attention, unit: UnitView | undefined, area: Size): Section {
  const several = item.units && item.units.length > 1 ? item.units : [];
  return {
    label: `${needMark(item, unit).text}${several.length > 0 ? `, ${counted(several.length, 'unit')}` : ''}`,
    rows: [...itemRows(item, area), ...opening(several.join(', '), area, 'dim')],
  };
}

/** The size is for a panel that is too low to have sections for the files and the checks. */
function standing(unit: UnitView, size: DiffStat | null | undefined, loaded: Loaded | null): Line {
  const checks = size && loaded?.detail.evidence?.checks;
  const facts = [
    unit.park && parkWord(unit.park),
    checks && `${counted(checks, 'check')} passed`,
    !size && unit.headSha && shortSha(unit.headSha),
    unit.round > 0 && `round ${unit.round}`,
    unit.model,
  ];
  const rest = facts.flatMap((fact) => (fact ? [[span(oneLine(fact))]] : []));
  return joined([[stateMark(unit)], size ? sizeMark(size) : [], pullMark(unit, 'long'), ...rest], DOT);
}
