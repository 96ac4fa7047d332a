import { oneLine } from '../../core/text.ts';
import { fit, gap, listRow, span, spread } from '../text/line.ts';
import { age, cursorMark, kindMark } from './marks.ts';
import { listWindow, type Widget } from './widget.ts';

const windowTop = listWindow();

/** What needs a person, longest waiting first. */
export const inbox: Widget = ({ fleet, focus }, { width, height, now }) => {
  const items = fleet?.attention ?? [];
  if (items.length === 0)
    return { title: [span('Inbox', 'dim')], rows: [[span('Nothing is waiting.', 'dim')]] };

  const cursor = items.findIndex(({ key }) => key === focus);
  const top = windowTop(cursor, items.length, height);
  const shown = items.slice(top, top + height);
  const nameWidth = Math.min(
    Math.floor(width / 2),
    Math.max(...shown.map(({ unit }) => (unit ?? 'run').length)),
  );
  const kindWidth = Math.max(...shown.map(({ kind }) => kind.length));
  const rows = shown.map((item) => {
    const selected = item.key === focus;
    const name = fit([span(item.unit ?? 'run', 'bold')], nameWidth);
    const what = [...fit([kindMark(item)], kindWidth), gap(1), span(oneLine(item.text, width))];
    const row = spread(
      [cursorMark(selected), gap(1), ...name, gap(1), ...what],
      [span(age(now - item.since).padStart(3), 'dim')],
      width,
    );
    return listRow(row, width, selected, { kind: 'item', key: item.key, unit: item.unit });
  });
  const below = items.length - top - shown.length;
  return {
    rows,
    title: [span(`Needs you: ${items.length}`, 'warn bold')],
    footer: below > 0 ? [span(`${below} more`, 'warn')] : [],
  };
};
