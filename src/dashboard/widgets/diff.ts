import { counted, shortSha } from '../../core/text.ts';
import { type Comment, commentsOn, type DiffLine } from '../model/diff.ts';
import type { DiffPage } from '../model/page.ts';
import type { Document } from '../model/scroll.ts';
import { unitById } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { gap, type Line, listRow, span, spread } from '../text/line.ts';
import { readable } from '../text/wrap.ts';
import { cursorMark, DOT } from './marks.ts';

import { listWindow, type Widget } from './widget.ts';

const windowTop = listWindow();

export const diffFiles: Widget = ({ pages }, { width, height }) => {
  const page = pages.at(-1);
  if (page?.name !== 'diff') return { rows: [] };
  const { files, hunks } = page.diff;
  const cursor = hunks[page.hunk]?.file ?? 0;
  const top = windowTop(cursor, files.length, height);
  const rows = files.slice(top, top + height).map(({ path, change, added, removed, hunk }, index) => {
    const selected = top + index === cursor;
    const counts = changes(added, removed);
    const room = width - `+${added} -${removed}`.length - 5;
    const name = path.length > room ? `…${path.slice(1 - room)}` : path;
    const row = spread(
      [cursorMark(selected), span(` ${change.charAt(0).toUpperCase()} `, 'dim'), span(name)],
      counts,
      width,
    );
    return listRow(row, width, selected, { kind: 'hunk', index: hunk });
  });
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0);
  return {
    rows: rows.length > 0 ? rows : [[span('Nothing has changed.', 'dim')]],
    title: [span(counted(files.length, 'file'), 'bold')],
    corner: changes(total('added'), total('removed')),
  };
};

const changes = (added: number, removed: number): Line => [
  span(`+${added}`, 'good'),
  span(` -${removed}`, 'bad'),
];

export function diffTitles(
  { fleet, comments }: State,
  { unit, diff }: DiffPage,
): { title: Line; corner: Line } {
  const against =
    diff.against.kind === 'base'
      ? `against ${diff.against.name}`
      : `since ${shortSha(diff.against.name)}, last reviewed`;
  const name = [span(unit, 'bold'), span(` at ${shortSha(diff.sha)}`, 'accent bold')];
  const head = unitById(fleet, unit)?.headSha;
  if (head && head !== diff.sha && head !== diff.head)
    return { title: name, corner: [span(`head is now ${shortSha(head)}: v reloads`, 'bad bold')] };
  const count = commentsOn(comments, unit, diff.sha).length;
  return {
    title: [...name, DOT, span(against)],
    corner: count > 0 ? [span(counted(count, 'comment'), 'warn')] : [],
  };
}

const LOOKS: Record<DiffLine['kind'], [sign: string, style: string]> = {
  file: ['', 'bold'],
  hunk: ['', 'busy'],
  added: ['+', 'good'],
  removed: ['-', 'bad'],
  context: [' ', ''],
  note: ['', 'dim'],
  caution: ['', 'warn'],
};

/** A bar in the margin marks the hunk that a comment would be about. */
export function diffDocument({ unit, diff, hunk: current }: DiffPage, comments: Comment[]): Document {
  const ours = commentsOn(comments, unit, diff.sha);
  const at = (index: number): Line[] => {
    const line = diff.lines[index];
    if (!line) return [];
    const [sign, style] = LOOKS[line.kind];
    const text = span(sign + readable(line.text), style, { kind: 'hunk in place', index: line.hunk });
    if (line.kind === 'caution') return [[text]];
    if (line.kind === 'file') return [...(index > 0 ? [[]] : []), [span('━━ ', 'dim'), text]];
    const margin = [
      span(line.hunk === current ? '▌' : ' ', 'accent'),
      span(`${line.number ?? ''} `.padStart(6), 'dim'),
    ];
    const hunk = diff.hunks[line.hunk];
    const here = hunk?.line === index ? ours.filter(({ where }) => where === hunk.where) : [];
    return [[...margin, text], ...here.map((comment) => [gap(7), span(`» ${comment.text}`, 'warn bold')])];
  };
  return { count: diff.lines.length, text: (index) => diff.lines[index]?.text ?? '', at, indent: 8 };
}
