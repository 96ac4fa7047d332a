import { oneLine } from '../../core/text.ts';
import type { Attention, UnitView } from '../../core/view/types.ts';
import { isNarrow } from '../model/panels.ts';
import { unitById } from '../model/selection.ts';
import { fit, gap, listRow, span, spread } from '../text/line.ts';
import { age, cursorMark, needMark } from './marks.ts';
import { listWindow, type Widget } from './widget.ts';

const windowTop = listWindow();

/** What needs a person, longest waiting first. A row leads with what is asked, and ends with who asks. */
export const inbox: Widget = ({ fleet, focus }, { width, height, now }) => {
  const items = fleet?.attention ?? [];
  const cursor = items.findIndex(({ key }) => key === focus);
  const top = windowTop(cursor, items.length, height);
  const shown = items.slice(top, top + height).map((item) => {
    const unit = unitById(fleet, item.unit);
    return { item, lead: leadOf(item, unit), name: span(nameOf(item), 'bold'), kind: needMark(item, unit) };
  });
  const nameWidth = Math.min(Math.floor(width / 4), Math.max(...shown.map(({ name }) => name.width)));
  const kindWidth = Math.max(...shown.map(({ kind }) => kind.width));
  const rows = shown.map(({ item, lead, name, kind }) => {
    const selected = item.key === focus;
    const more = [gap(1), ...fit([kind], kindWidth), span(age(now - item.since).padStart(4), 'dim')];
    const who = [gap(1), ...fit([name], nameWidth), ...(isNarrow(width) ? [] : more)];
    const row = spread([cursorMark(selected), gap(1), span(oneLine(lead, width))], who, width);
    return listRow(row, width, selected, { kind: 'item', key: item.key, unit: item.unit });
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
