import { type Field, offered } from '../model/field.ts';
import type { Size } from '../model/page.ts';
import type { Form } from '../model/state.ts';
import { CARET, gap, graphemes, joined, type Line, listRow, slice, span, widthOf } from '../text/line.ts';
import { expandTabs, paragraph, wrap } from '../text/wrap.ts';
import { cursorMark } from './marks.ts';

/** A form keeps its height while it is typed into: a field of several lines scrolls. */
export function formRows({ fields, at, error }: Form, { width, height }: Size): Line[] {
  const labelWidth = Math.max(...fields.map(({ name }) => name.length)) + 4;
  const complaint = error ? [[], ...paragraph(error, width, 'bad').slice(0, 4)] : [];
  const tall = fields.filter(({ kind }) => kind === 'lines');
  const room = Math.max(1, height - complaint.length);
  const noted = room > fields.length + 2 ? fields.filter(({ notes }) => notes.length > 0) : [];
  const spare = Math.max(0, room - fields.length - noted.length);
  const extra = (field: Field): number => {
    if (field === tall[0]) return Math.min(field.required ? 6 : 3, spare - (tall.length - 1) * (spare >> 2));
    if (noted.includes(field)) return 1;
    return tall.includes(field) ? Math.min(2, spare >> 2) : 0;
  };

  const blocks = fields.map((field, index) => {
    const active = index === at;
    const size = { width: width - labelWidth - 2, height: 1 + extra(field) };
    const value = valueRows(field, active, size);
    const label = [
      cursorMark(active),
      span(` ${field.name}`.padEnd(labelWidth - 1), active ? 'bold' : 'dim'),
    ];
    return Array.from({ length: size.height }, (_, row) => {
      const line = [
        ...(row === 0 ? label : [gap(labelWidth)]),
        span('│ ', active ? 'accent' : 'dim'),
        ...(value[row] ?? []),
      ];
      return listRow(line, width, false, { kind: 'field', index });
    });
  });
  // On a screen too low for all the fields, those up to the cursor's are shown.
  const top = Math.max(0, blocks.slice(0, at + 1).flat().length - room);
  return [...blocks.flat().slice(top, top + room), ...complaint];
}

function valueRows(field: Field, active: boolean, size: Size): Line[] {
  if (field.kind === 'one' || field.kind === 'many')
    return [optionsRow(field, active, size.width), [span(field.notes[field.option] ?? '', 'dim')]];
  if (field.text === '') return [[span(field.placeholder || ' ', active ? `${CARET} dim` : 'dim')]];
  // A pasted prompt can be very long, and only what is near the cursor can be in view.
  const reach = size.width * size.height;
  const cursor = active ? field.cursor : 0;
  const from = Math.max(0, cursor - reach);
  const start = field.text.lastIndexOf('\n', from) + 1;
  const before = field.text.slice(from > 0 && from - start < 4000 ? start : from, cursor).split('\n');
  const [rest = '', ...after] = field.text.slice(cursor, cursor + reach).split('\n');
  const [under = ' ', ...others] = graphemes(rest);
  const lead = span(expandTabs(before.pop() ?? ''));
  const line = [
    lead,
    span(under.replace(/^ $/, '\u00a0'), active ? CARET : ''),
    span(expandTabs(others.join(''))),
  ];
  if (field.kind === 'line')
    return [slice(line, Math.max(0, lead.width + 2 - size.width), Number.POSITIVE_INFINITY)];

  const wrapped = (lines: string[]): Line[] => lines.flatMap((text) => paragraph(text, size.width));
  const rows = [...wrapped(before), ...wrap(line, size.width), ...wrapped(after)];
  const cursorRow = rows.findIndex((row) => row.some(({ style }) => style === CARET));
  return rows.slice(Math.max(0, cursorRow + 1 - size.height));
}

/** The options in a row that slides to keep the one under the cursor in view. */
function optionsRow(field: Field, active: boolean, width: number): Line {
  const many = field.kind === 'many';
  if (many && !active)
    return [field.picked.length > 0 ? span(field.picked.join(', ')) : span(field.placeholder, 'dim')];
  const first = Math.max(0, field.option - 20);
  const options = offered(field)
    .slice(first, field.option + 20)
    .map((option, index) => {
      const under = first + index === field.option;
      const chosen = many ? field.picked.includes(option) : under;
      const box = many ? (chosen ? '[x]' : '[ ]') : chosen ? '●' : '○';
      return [span(`${box} ${option}`, under && active ? 'inverse' : chosen ? '' : 'dim')];
    });
  const typed = field.text ? [span(field.text, 'bold'), span(' ', CARET)] : [];
  const upToCursor = widthOf(joined(options.slice(0, field.option - first + 1), gap(2)));
  const hidden = Math.max(0, upToCursor + widthOf(typed) + 4 - width);
  const row = slice(joined(options, gap(2)), hidden, Number.POSITIVE_INFINITY);
  return [
    ...typed,
    ...(hidden > 0 ? [span('…', 'dim')] : []),
    ...(options.length > 0 ? row : [span('no match', 'dim')]),
  ];
}
