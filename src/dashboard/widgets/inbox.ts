import { oneLine } from '../../core/text.ts';
import type { Attention, UnitView } from '../../core/view/types.ts';
import { inboxOf, isFocused, qualified } from '../model/fleets.ts';
import { isNarrow } from '../model/panels.ts';
import { unitById } from '../model/selection.ts';
import { fit, gap, listRow, span, spread } from '../text/line.ts';
import { age, cursorMark, needMark } from './marks.ts';
import { listWindow, type Widget } from './widget.ts';

const windowTop = listWindow();

/** What needs a person, longest waiting first. A row leads with what is asked, and ends with who asks. */
export const inbox: Widget = (front, { width, height, now }) => {
  const items = inboxOf(front);
  const cursor = items.findIndex(isFocused);
  const top = windowTop(cursor, items.length, height);
  const shown = items.slice(top, top + height).map(({ item, state }) => {
    const unit = unitById(state.fleet, item.unit);
    return {
      item,
      state,
      lead: leadOf(item, unit),
      name: span(qualified(state, nameOf(item)), 'bold'),
      kind: needMark(item, unit),
    };
  });
  const nameWidth = Math.min(
    Math.floor(width / (front.fleets ? 3 : 4)),
    Math.max(...shown.map(({ name }) => name.width)),
  );
  const kindWidth = Math.max(...shown.map(({ kind }) => kind.width));
  const rows = shown.map(({ item, state, lead, name, kind }) => {
    const selected = isFocused({ item, state });
    const more = [gap(1), ...fit([kind], kindWidth), span(age(now - item.since).padStart(4), 'dim')];
    const who = [gap(1), ...fit([name], nameWidth), ...(isNarrow(width) ? [] : more)];
    const row = spread([cursorMark(selected), gap(1), span(oneLine(lead, width))], who, width);
    return listRow(row, width, selected, { kind: 'item', key: item.key, unit: item.unit, fleet: state.key });
  });
  const below = items.length - top - shown.length;
  return {
    rows,
    title: [span(`Needs you: ${items.length}`, 'warn bold')],
    footer: below > 0 ? [span(`${below} more`, 'warn')] : [],
  };
};

/** A SHA says nothing of what there is to judge, so the task comes first. */
const leadOf = ({ kind, text }: Attention, unit: UnitView | undefined): string =>
  unit && (kind === 'approval' || kind === 'merge') ? `${oneLine(unit.title, 80)} · ${text}` : text;

const nameOf = ({ unit, units }: Attention): string =>
  units && units.length > 1 ? `${units.length} units` : (unit ?? 'the run');
