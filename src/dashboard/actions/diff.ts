import { refused } from '../../core/problem.ts';
import { shortSha } from '../../core/text.ts';
import { commentsOn, type Diff } from '../model/diff.ts';
import { field } from '../model/field.ts';
import { type DiffPage, readerAt } from '../model/page.ts';
import type { Action, App, State } from '../model/state.ts';
import { prose } from '../text/wrap.ts';
import { current } from './command.ts';
import { openForm } from './form.ts';
import { openPage } from './pages.ts';

export function diffPage({ pages }: State): DiffPage | undefined {
  const page = pages.at(-1);
  return page?.name === 'diff' ? page : undefined;
}

async function openDiff(app: App, kind: Diff['against']['kind']): Promise<void> {
  const unit = await app.data.detail(current(app).id);
  if (!app.state.fleet) return;
  const diff = await app.data.diff(unit, app.state.fleet.run, kind);
  openPage(app, { name: 'diff', unit: unit.id, diff, hunk: 0, reader: readerAt() });
}

export const showDiff: Action = (app) => openDiff(app, diffPage(app.state)?.diff.against.kind ?? 'base');

export const switchBase: Action = (app) =>
  openDiff(app, diffPage(app.state)?.diff.against.kind === 'base' ? 'reviewed' : 'base');

export const goToHunk =
  (index: number, stay?: 'in place'): Action =>
  (app) => {
    const page = diffPage(app.state);
    const hunk = page?.diff.hunks[index];
    if (!page || !hunk) return;
    // The first hunk of a file is shown with the file's name.
    const line = page.diff.lines[hunk.line - 1]?.kind === 'file' ? hunk.line - 1 : hunk.line;
    const reader = stay ? page.reader : { ...page.reader, top: { line, row: 0 } };
    app.set({ pages: app.state.pages.with(-1, { ...page, hunk: index, reader }) });
  };

export const nextHunk = (app: App, by: 1 | -1): void | Promise<void> =>
  goToHunk((diffPage(app.state)?.hunk ?? 0) + by)(app);

export function nextFile(app: App, by: 1 | -1): void | Promise<void> {
  const page = diffPage(app.state);
  const file = page?.diff.files[(page.diff.hunks[page.hunk]?.file ?? 0) + by];
  return file && goToHunk(file.hunk)(app);
}

/** A hunk has one comment. Writing it again changes it, and an empty one removes it. */
export const comment: Action = (app) => {
  const page = diffPage(app.state);
  const where = page?.diff.hunks[page.hunk]?.where;
  if (!page || !where) throw refused('There is no change to comment on.');
  const { unit, diff } = page;
  const old = commentsOn(app.state.comments, unit, diff.sha).find((one) => one.where === where);
  const about = prose(`${where} at ${shortSha(diff.sha)}. It becomes a finding when you reject this head.`);
  openForm(
    app,
    `Comment on ${unit}`,
    about,
    [field('Comment', 'lines', { text: old?.text ?? '' })],
    (_, values) => {
      const text = values('Comment').trim();
      const others = app.state.comments.filter((one) => one !== old);
      app.set({ comments: text ? [...others, { unit, sha: diff.sha, where, text }] : others });
    },
  );
};
