import { counted, oneLine, shortSha } from '../../core/text.ts';
import type { Attention, UnitView } from '../../core/view/types.ts';
import { someOf } from '../../git/naming.ts';
import type { DiffStat } from '../../git/sizes.ts';
import type { Size } from '../model/page.ts';
import { currentItems } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { joined, type Line, span } from '../text/line.ts';
import { opening, wrap } from '../text/wrap.ts';
import { isToRead, itemSection } from './item.ts';
import {
  cost,
  DOT,
  devLine,
  isMereState,
  parkWord,
  pipeline,
  pullMark,
  said,
  sizeMark,
  stateMark,
} from './marks.ts';
import { nextStep } from './next-step.ts';
import { clipped, sections, sectionsAfter } from './sections.ts';
import type { Content } from './widget.ts';
import { workSections } from './work.ts';

/** A panel lower than this has the size and the checks in its first line, since their sections may not fit. */
const LOW = 14;

/** A unit with no pane, or the run as a whole: where it stands, what comes next, what waits, and its work. */
export function atRest(state: State, unit: UnitView | undefined, area: Size): Content {
  const { width, height } = area;
  const items = currentItems(state);
  const loaded = unit && state.loaded?.detail.id === unit.id ? state.loaded : null;
  const size = state.sizes.get(unit?.headSha ?? '');
  const brief = height < LOW && size ? briefFacts(size, loaded?.detail.evidence?.checks) : null;
  const top = [
    ...(unit ? [...wrap(standing(unit, brief), width, 2), ...circumstances(state, unit, items, area)] : []),
    ...nextStep(state, unit, items[0], width),
  ];

  const told = items.filter((item) => !isMereState(item) || item.units).slice(0, 3);
  const room = height - top.length;
  const asked = sections(
    told.map((item) => itemSection(item, unit, area)),
    width,
    told.some(isToRead) || !loaded ? room : room >> 1,
  );
  const { words = [], facts = [] } = loaded ? workSections(loaded, size, area) : {};
  const left = room - asked.length;
  return {
    rows: [...top, ...asked, ...sectionsAfter(words, facts, brief ? 0 : left >> 1, { width, height: left })],
    footer: said(unit && cost(unit.usage), 'dim'),
  };
}

const briefFacts = (size: DiffStat, checks: number | undefined): Line[] => [
  sizeMark(size),
  checks ? [span(`✓\u00a0${counted(checks, 'check')}`, 'good')] : [],
];

function standing(unit: UnitView, brief: Line[] | null): Line {
  const facts = [
    ...(brief ?? [said(unit.headSha && shortSha(unit.headSha))]),
    pullMark(unit, 'long'),
    said(unit.park && parkWord(unit.park)),
    said(unit.round > 0 ? `round ${unit.round}` : null),
    said(unit.model),
  ];
  return joined([[stateMark(unit)], ...facts], DOT);
}

function circumstances({ fleet }: State, unit: UnitView, items: Attention[], area: Size): Line[] {
  const { width, height } = area;
  const clashes = unit.clashes
    .slice(0, 2)
    .map(({ unit: other, files }) => [
      span(`clashes with ${other ?? fleet?.run.base} in ${someOf(files)}`, other ? 'warn' : 'bad'),
    ]);
  return [
    ...(unit.headSha && height > 16 ? wrap(pipeline(unit), width) : []),
    ...clipped(opening(noteOn(unit, items) ?? '', area), Math.max(1, height >> 2), width),
    ...(unit.nextAction && unit.state === 'stopped'
      ? [[span('left to do: ', 'dim'), span(oneLine(unit.nextAction, width))]]
      : []),
    ...[devLine(unit), ...clashes].flatMap((line) =>
      line.length > 0 ? wrap(line, width, 2).slice(0, 2) : [],
    ),
  ];
}

/** Why it is where it is, unless its state or a section below says so. */
function noteOn({ state, park, note }: UnitView, items: Attention[]): string | null | undefined {
  if (state === 'rejected') return null;
  if (items.length === 0) return park?.why ?? note;
  return items.find((item) => isMereState(item) && item.kind !== 'approval' && !item.units)?.text;
}
