import { counted, shortSha } from '../../core/text.ts';
import type { DiffPage } from '../model/page.ts';
import { inView } from '../model/scroll.ts';
import { unitById } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { endOf, joined, type Line, span, widthOf } from '../text/line.ts';
import { readable } from '../text/wrap.ts';
import { DOT, searchMark } from '../widgets/marks.ts';
import type { Content, Widget } from '../widgets/widget.ts';
import { isReady, isShown } from './comment.ts';
import { documentOfDiff } from './document.ts';

import { diffPage, selectionOf } from './page.ts';

/** The panel with the diff itself. */
export const changes: Widget = (state, area) => {
  const page = diffPage(state);
  if (!page) return { rows: [] };
  const { rows, last } = inView(documentOfDiff(state, page, true), page.reader.top, area);
  const nothing = page.diff.files.length === 0 ? [[span(' Nothing has changed.', 'dim')]] : [];
  return {
    rows: [...rows, ...nothing],
    ...titlesOf(state, page, area.width),
    footer: footerOf(page, last, area.width - 2),
  };
};

/** Where room is short, what the diff is against gives way, unless it is not BASE. */
function titlesOf(
  { fleet }: State,
  { unit, diff, comments }: DiffPage,
  width: number,
): Omit<Content, 'rows'> {
  const { sha, uncommitted, request } = diff;
  const head = unitById(fleet, unit)?.headSha;
  const ready = comments.filter(isReady).length;
  const drafts = comments.filter((comment) => isShown(comment) && comment.draft).length;
  const counts = [ready > 0 && counted(ready, 'comment'), drafts > 0 && counted(drafts, 'draft')]
    .filter(Boolean)
    .join(', ');
  const moved = head && head !== sha && head !== diff.head;

  const at = [
    span(` at ${shortSha(sha)}`, 'accent bold'),
    ...(uncommitted ? [span(' + uncommitted', 'warn bold')] : []),
  ];
  const name = [span(unit, 'bold'), ...at];
  const since = request.since && `since ${shortSha(request.since)}`;
  const against = since ? [`${since}, last reviewed`, since] : [`against ${diff.base}`, ''];
  const titles = against.map((text) => joined([name, text ? [span(text)] : []], DOT));
  const corners = moved
    ? [`head is now ${shortSha(head)}: v reloads`, 'moved: v'].map((text) => [span(text, 'bad bold')])
    : [counts, counts && `»${comments.filter(isShown).length}`].map((text) =>
        text ? [span(text, 'warn')] : [],
      );
  const fits = (title: Line, corner: Line): boolean => widthOf([...title, ...corner]) + 5 <= width;
  for (const corner of corners) for (const title of titles) if (fits(title, corner)) return { title, corner };
  const corner = corners[1] ?? [];
  return {
    title: endOf(titles[1] ?? name, width - 2 - (corner.length > 0 ? widthOf(corner) + 3 : 0)),
    corner,
  };
}

/** The file's name stays in sight when its heading has scrolled away. */
function footerOf(page: DiffPage, last: number, width: number): Line {
  const { rows, cursor, mark, diff, reader } = page;
  const file = rows[cursor]?.file;
  const [from, to] = selectionOf(page);
  const selected = rows.slice(from, to + 1).filter(({ kind }) => kind === 'line').length;

  const doing = [
    mark === null ? [] : [span(`${counted(selected, 'line')} selected`, 'accent bold')],
    searchMark(reader),
  ];
  const place = [
    file ? [span(`${diff.files.indexOf(file) + 1} of ${counted(diff.files.length, 'file')}`, 'dim')] : [],
    rows.length > 0 ? [span(`${Math.floor((100 * (last + 1)) / rows.length)}%`, 'dim')] : [],
  ];
  const room = width - widthOf(joined([...doing, ...place], DOT)) - DOT.width;
  const path = file && room > 8 ? endOf([span(readable(file.path))], room) : [];
  return joined([...doing, path, ...place], DOT);
}
