import { unhandled } from '../../core/problem.ts';
import { counted } from '../../core/text.ts';
import type { DiffPage } from '../model/page.ts';
import { rememberLast } from '../model/remember.ts';
import type { Document } from '../model/scroll.ts';
import type { State } from '../model/state.ts';
import { gap, joined, type Line, span, truncate, widthOf } from '../text/line.ts';
import { paragraph, readable, wrap } from '../text/wrap.ts';
import { DOT } from '../widgets/marks.ts';
import { breakCode } from './breaks.ts';
import { codeOf } from './code.ts';
import { quoteOf, whereIs } from './comment.ts';
import { countsOf } from './file-list.ts';
import { selectionOf } from './page.ts';
import { isCode, SIGNS } from './patch.ts';
import { codeWidthOf } from './room.ts';
import type { Diff, DiffFile, Row } from './state.ts';
import { shownText } from './words.ts';

/** The margin holds the cursor and one line number of so many digits, or two where there is room. */
type Look = {
  width: number;
  digits: number;
  both: boolean;
  margin: number;
  search: string;
  coloured: boolean;
};

const TONES: Record<string, string> = { '+': 'good', '-': 'bad' };

/** The rows come out wrapped. Scrolling and searching only measure them, which takes no colours. */
export function documentOfDiff(state: State, page: DiffPage, coloured = false): Document {
  const { rows, cursor } = page;
  const [width, digits] = [codeWidthOf(state), digitsOf(page.diff)];
  const both = width >= 100;
  const look = {
    width,
    digits,
    both,
    margin: 2 + (both ? 2 * digits + 1 : digits),
    search: page.reader.search,
    coloured,
  };
  const [first, last] = selectionOf(page);

  function at(index: number): Line[] {
    const row = rows[index];
    if (!row) return [];
    const lit = index === cursor || (index >= first && index <= last);
    const commented = row.kind === 'line' && row.commented;
    const bar = lit ? span(index === cursor ? '▸' : '┃', 'accent bold') : span(commented ? '│' : ' ', 'warn');
    const click = { kind: 'diff', on: 'row', index } as const;
    const lines = linesOf(row, look, lit).map((line, nth) =>
      [nth > 0 && index === cursor ? span('┃', 'accent bold') : bar, ...line].map((part) => ({
        ...part,
        click,
      })),
    );
    // The space between files belongs to the one above, so that a file's heading can stand at the very top.
    return rows[index + 1]?.kind === 'file' ? [...lines, []] : lines;
  }
  return { count: rows.length, text: (index) => textOf(rows[index]), at, indent: 0 };
}

const digitsOf = rememberLast(({ files }: Diff): number => {
  const ends = files.map(({ lines }) => lines?.findLast(isCode));
  return String(Math.max(99, ...ends.map((line) => Math.max(line?.old ?? 0, line?.now ?? 0)))).length;
});

function textOf(row: Row | undefined): string {
  if (row?.kind === 'line') return row.line.text;
  if (row?.kind === 'comment') return row.comment.draft ?? row.comment.text;
  return row?.kind === 'caution' ? row.text : row?.kind === 'file' ? row.file.path : '';
}

/** All of a row but its first column. */
function linesOf(row: Row, look: Look, lit: boolean): Line[] {
  switch (row.kind) {
    case 'caution':
      return wrap([span(readable(row.text), 'warn')], look.width - 1, 2);
    case 'file':
      return heading(row.file, look.width - 1);
    case 'fold':
      return remark(foldText(row.file), look);
    case 'line':
      return isCode(row.line)
        ? code(row, look, lit)
        : row.line.kind === 'note'
          ? remark([span(row.line.text, 'dim')], look)
          : [skipped(row, look)];
    case 'comment':
      return comment(row, look);
    default:
      return unhandled(row);
  }
}

function heading(file: DiffFile, width: number): Line[] {
  const { path, renamedFrom, status, uncommitted, added, removed, cut } = file;
  const empty = added === 0 && removed === 0;
  const facts = [
    status === 'added' ? [span(empty ? 'new, empty' : 'new', 'good')] : [],
    status === 'deleted' ? [span('deleted', 'bad')] : [],
    renamedFrom ? [span(`was ${readable(renamedFrom)}`, 'review')] : [],
    uncommitted ? [span('uncommitted', 'warn')] : [],
    cut ? [span('too long: its end is not shown', 'bad')] : [],
    countsOf(file),
  ];
  const lines = wrap(
    [span('━ ', 'dim'), ...joined([[span(readable(path), 'bold')], ...facts], DOT)],
    width,
    2,
  );
  const end = lines.pop() ?? [];
  const spare = width - widthOf(end);
  return [...lines, spare > 1 ? [...end, span(` ${'━'.repeat(spare - 1)}`, 'dim')] : end];
}

function foldText({ generated, lines, added, removed }: DiffFile): Line {
  const why = generated ? 'Generated' : lines ? 'Folded' : 'Not loaded yet';
  return [
    span(`${why}, ${counted((added ?? 0) + (removed ?? 0), 'changed line')}. `, 'dim'),
    span('Enter', 'accent bold'),
    span(' opens it.', 'dim'),
  ];
}

const remark = (text: Line, { width, margin }: Look): Line[] =>
  wrap(text, width - margin - 1).map((line) => [gap(margin), ...line]);

function skipped({ file, line, index }: Extract<Row, { kind: 'line' }>, { width, margin }: Look): Line {
  const count = line.now - 1 - (file.lines?.slice(Math.max(0, index - 2), index).findLast(isCode)?.now ?? 0);
  const text = joined(
    [[span(counted(count, 'line'), 'dim')], line.text ? [span(readable(line.text).trim(), 'dim')] : []],
    DOT,
  );
  return truncate([span('… '.padStart(margin - 1), 'dim'), gap(1), ...text], width - 1);
}

function code(row: Extract<Row, { kind: 'line' }>, look: Look, lit: boolean): Line[] {
  const { kind, old, now } = row.line;
  const { width, digits, both, margin } = look;
  const number = (value: number, lacks: string): string =>
    (kind === lacks ? '' : String(value)).padStart(digits);
  const numbers = both
    ? `${number(old, 'added')} ${number(now, 'removed')}`
    : number(kind === 'removed' ? old : now, '');
  const shade = kind === 'context' ? '' : kind;
  const tone = TONES[SIGNS[kind]] ?? 'dim';
  const text = look.coloured ? codeOf(row, look.search) : [span(shownText(row.line))];
  return breakCode(text, width - margin - 1, shade).map((line, nth) => [
    span(nth === 0 ? `${numbers} ` : ' '.repeat(margin - 1), lit ? 'bold selected' : tone),
    span(nth === 0 ? SIGNS[kind] : '↪', nth === 0 ? `${shade} ${tone} bold` : `${shade} dim`),
    ...line,
  ]);
}

function comment(
  { comment, astray, file }: Extract<Row, { kind: 'comment' }>,
  { width, margin }: Look,
): Line[] {
  const inside = width - margin - 3;
  const { text, draft } = comment;
  const fate = file?.folded ? '' : ', which is not in this diff';
  const about = astray
    ? [
        ...paragraph(`On ${whereIs(comment)}${fate}:`, inside, 'dim'),
        ...quoteOf(comment, 3).map((line) => quotedLine(line, inside)),
      ]
    : [];
  const said = text ? paragraph(text, inside, 'warn bold') : [];
  const unsent = draft
    ? [[span('Draft, which is not sent:', 'dim')], ...paragraph(draft, inside, 'warn')]
    : [];
  return [...about, ...said, ...unsent].map((line, nth) => [
    gap(margin - 1),
    span(nth === 0 ? '» ' : '  ', 'warn bold'),
    ...line,
  ]);
}

export const quotedLine = (line: string, width: number): Line =>
  truncate([span(line, TONES[line.charAt(0)] ?? '')], width);
