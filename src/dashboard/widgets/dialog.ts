import { oneLine } from '../../core/text.ts';
import { signed } from '../model/fleets.ts';
import type { Size } from '../model/page.ts';
import { rememberLast } from '../model/remember.ts';
import type { Dialog } from '../model/state.ts';
import { gap, type Line, listRow, span } from '../text/line.ts';
import { wrap } from '../text/wrap.ts';
import { formRows } from './form.ts';
import { helpRows } from './help.ts';
import { cursorMark, keyHint } from './marks.ts';
import { listWindow, type Widget } from './widget.ts';

export function dialogSize(dialog: Dialog, screen: Size): Size {
  const widest =
    dialog.kind === 'help' && screen.width >= 160
      ? 156
      : dialog.text.length > 12
        ? 110
        : dialog.kind === 'confirm'
          ? 68
          : 84;
  const width = Math.min(screen.width < 90 ? screen.width : screen.width - 6, widest);
  const { text, controls } = partsOf(dialog, width - 4, screen.height - 3);
  return { width, height: 2 + Math.min(screen.height - 3, text.length + controls.length) };
}

export const dialogBody: Widget = (state, { width, height }) => {
  const { dialog, size } = state;
  if (!dialog) return { rows: [] };
  const { text, controls } = partsOf(dialog, width, size.height - 3);
  const room = height - controls.length;
  const top = Math.min(dialog.top, text.length - room);
  const below = text.length - room - top;
  const scroll = dialog.kind === 'form' || dialog.kind === 'choice' ? 'PgUp PgDn' : 'j k';
  return {
    title: [
      span(oneLine(dialog.kind === 'help' ? dialog.title : signed(state, dialog.title)), 'accent bold'),
    ],
    rows: [...text.slice(top, top + room), ...controls],
    footer:
      text.length > room
        ? [span(`${below > 0 ? `${below} more lines` : 'end'}: ${scroll} to scroll`, 'warn')]
        : [],
  };
};

/** How many rows of its text a dialog shows, and how far down the text can be scrolled. */
export function scrollRange(dialog: Dialog, screen: Size): { room: number; last: number } {
  const { width, height } = dialogSize(dialog, screen);
  const { text, controls } = partsOf(dialog, width - 4, screen.height - 3);
  const room = height - 2 - controls.length;
  return { room, last: text.length - room };
}

/** A form shrinks to let all of the text be seen. Choices take up to half of the rows, and the text scrolls. */
const partsOf = rememberLast(
  (dialog: Dialog, width: number, height: number): { text: Line[]; controls: Line[] } => {
    const text =
      dialog.kind === 'help'
        ? helpRows(dialog.groups, width)
        : dialog.text.flatMap((line) => wrap(line, width, Math.max(0, line[0]?.text.search(/\S|$/) ?? 0)));
    const least = dialog.kind === 'form' ? dialog.fields.length + (dialog.error ? 5 : 1) : height >> 1;
    const room = Math.max(Math.min(least, height - 3), height - (text.length && text.length + 1));
    const controls = controlsOf(dialog, { width, height: room });
    return { text, controls: text.length > 0 && controls.length > 0 ? [[], ...controls] : controls };
  },
);

const windowTop = listWindow();

function controlsOf(dialog: Dialog, { width, height }: Size): Line[] {
  if (dialog.kind === 'help' || dialog.kind === 'message') return [];
  if (dialog.kind === 'form') return formRows(dialog, { width, height });
  if (dialog.kind === 'confirm') return [[...keyHint('y', 'yes'), gap(3), ...keyHint('n', 'no')]];

  const blocks = dialog.choices.map(({ label }, index) => {
    const selected = index === dialog.at;
    const number = index < 9 ? span(` ${index + 1} `, 'accent bold') : gap(3);
    return wrap([cursorMark(selected), number, ...label], width, 4).map((row) =>
      listRow(row, width, selected, { kind: 'choice', index }),
    );
  });
  const rows = blocks.flat();
  const top = windowTop(blocks.slice(0, dialog.at + 1).flat().length - 1, rows.length, height);
  return rows.slice(top, top + height);
}
