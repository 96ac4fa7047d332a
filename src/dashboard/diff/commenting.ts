import { refused } from '../../core/problem.ts';
import { say } from '../actions/notice.ts';
import { field } from '../model/field.ts';
import type { DiffPage } from '../model/page.ts';
import type { App } from '../model/state.ts';
import { span } from '../text/line.ts';
import { linesOf, quoteOf, whereIs } from './comment.ts';
import { goToRow } from './cursor.ts';
import { quotedLine } from './document.ts';
import { changePage, diffPage, inDiff, rebuilt, selectionOf } from './page.ts';
import type { Comment } from './state.ts';
import { newCommentId } from './store.ts';

/** Edits the comment under the cursor, or begins one on the line, the selection or the file. */
export const writeComment = inDiff((app, page) => {
  const row = page.rows[page.cursor];
  const comment = row?.kind === 'comment' && page.mark === null ? row.comment : begun(page);
  const { unit } = page;
  const text = [[span(whereIs(comment), 'dim')], ...quoteOf(comment, 6).map((line) => quotedLine(line, 76))];
  const fields = [field('Comment', 'lines', { text: comment.draft ?? comment.text })];
  app.set({
    dialog: {
      ...{ kind: 'form', title: `Comment on ${unit}`, text, top: 0, fields, at: 0, error: null },
      // What is typed is on the disk at once, whatever becomes of the form or the dashboard.
      changed(_, [typed]) {
        const draft = typed?.text.trim() ? typed.text : comment.draft;
        keep(app, unit, { ...comment, draft: draft === comment.text ? null : draft });
        goToComment(app, comment);
      },
      submit(_, values) {
        const written = values('Comment').trim();
        if (written) keep(app, unit, { ...comment, text: written, draft: null });
        else if (comment.text || comment.draft) remove(app, unit, comment);
        goToComment(app, comment);
      },
    },
  });
});

function begun(page: DiffPage): Comment {
  const [first, last] = selectionOf(page);
  const chosen = page.rows.slice(first, last + 1);
  const file = chosen[0]?.file;
  if (!file) throw refused('There is no file here to comment on. j and k move the cursor.');
  const indexes = chosen.flatMap((row) => (row.kind === 'line' ? row.index : []));
  const lines = linesOf(indexes.length > 0 ? (file.lines ?? []) : [], indexes[0] ?? 0, indexes.at(-1) ?? 0);
  const subject = { path: file.path, sha: page.diff.sha, uncommitted: file.uncommitted, ...lines };
  return { ...subject, id: newCommentId(), text: '', draft: null, deletedAt: null };
}

export const deleteComment = inDiff((app, { unit, rows, cursor }) => {
  const row = rows[cursor];
  if (row?.kind !== 'comment') throw refused('The cursor is on no comment. } goes to the next one.');
  remove(app, unit, row.comment);
});

function remove(app: App, unit: string, comment: Comment): void {
  keep(app, unit, { ...comment, deletedAt: Date.now() });
  say(app, 'The comment is deleted. u brings it back.', 'good');
}

export const restoreComment = inDiff((app, { unit, comments }) => {
  const [last] = comments
    .filter(({ deletedAt }) => deletedAt)
    .sort((a, b) => Number(b.deletedAt) - Number(a.deletedAt));
  if (!last) throw refused('No comment was deleted.');
  keep(app, unit, { ...last, deletedAt: null });
  goToComment(app, last);
});

function goToComment(app: App, { id }: Comment): void {
  const index =
    diffPage(app.state)?.rows.findIndex((row) => row.kind === 'comment' && row.comment.id === id) ?? -1;
  if (index >= 0) void goToRow(app, index);
}

export const storeOf = (app: App, unit: string) =>
  app.data.diff.comments(app.state.fleet?.run.id ?? '', unit);

/** One with no words left in it is removed. */
export function keep(app: App, unit: string, ...changed: Comment[]): void {
  const store = storeOf(app, unit);
  for (const comment of changed) (comment.text || comment.draft ? store.write : store.remove)(comment);
  changePage(app, unit, (page) => rebuilt(page, { comments: store.read() }));
}
