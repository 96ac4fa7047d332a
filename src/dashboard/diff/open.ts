import { refused } from '../../core/problem.ts';
import { current } from '../actions/chosen.ts';
import { say } from '../actions/notice.ts';
import { openPage } from '../actions/pages.ts';
import { type DiffPage, readerAt } from '../model/page.ts';
import type { Action, App } from '../model/state.ts';
import { loadColours } from './colours.ts';
import { goToRow } from './cursor.ts';
import { isUnfinished, type Wanted } from './data.ts';
import { changePage, diffPage, inDiff, rebuilt } from './page.ts';
import { rowsOf } from './rows.ts';
import type { DiffFile } from './state.ts';

export const showDiff: Action = (app) => load(app, {});

export const switchBase = inDiff((app, { diff }) => load(app, { sinceReview: diff.request.since === null }));

export const switchUncommitted = inDiff(async (app, { unit, diff }) => {
  await load(app, { uncommitted: !diff.uncommitted });
  if (!diff.uncommitted && !diffPage(app.state)?.diff.uncommitted)
    say(app, `${unit} has no uncommitted work.`, 'good');
});

/** Loading it again keeps the place, the folds, and the choice of what to show. */
async function load(app: App, change: Partial<Wanted>): Promise<void> {
  const unit = await app.data.detail(current(app).id);
  const { fleet, pages } = app.state;
  if (!fleet) return;
  const open = pages.find((page): page is DiffPage => page.name === 'diff' && page.unit === unit.id);
  const wanted = {
    sinceReview: Boolean(open?.diff.request.since && unit.lastReviewedSha),
    uncommitted: open?.uncommitted ?? null,
    ...change,
  };
  const uncommitted = wanted.uncommitted ?? isUnfinished(unit);
  const diff = await app.data.diff.read(unit, fleet.run, { ...wanted, uncommitted });
  const comments = app.data.diff.comments(fleet.run.id, unit.id).read();
  if (open) {
    const folds = new Map(open.diff.files.map(({ path, folded }) => [path, folded]));
    const files = diff.files.map((file) => ({
      ...file,
      folded: file.lines === null || (folds.get(file.path) ?? file.folded),
    }));
    openPage(app, {
      ...rebuilt(open, { diff: { ...diff, files }, comments }),
      uncommitted: wanted.uncommitted,
    });
    goToRow(app, diffPage(app.state)?.cursor ?? 0);
  } else {
    const rows = rowsOf(diff, comments);
    const changed = rows.findIndex((row) => row.kind === 'line' && row.line.replacement);
    const cursor = changed >= 0 && changed < FIRST_ROWS ? changed : 0;
    openPage(app, {
      name: 'diff',
      unit: unit.id,
      reader: readerAt(),
      diff,
      comments,
      rows,
      cursor,
      mark: null,
      uncommitted: null,
    });
  }
  // The diff is painted first, and again with its colours.
  void loadColours().then(() => app.set({}));
}

/** The cursor opens on the first change if that is among these, which any screen shows. */
const FIRST_ROWS = 7;

export const toggleFold = inDiff(async (app, { unit, diff, rows, cursor }) => {
  const file = rows[cursor]?.file;
  if (!file) throw refused('There is no file here to fold.');
  replaceFile(
    app,
    unit,
    file.lines ? { ...file, folded: !file.folded } : await app.data.diff.file(diff, file, false),
  );
});

export const toggleWhole = inDiff(async (app, { unit, diff, rows, cursor }) => {
  const file = rows[cursor]?.file;
  if (file) replaceFile(app, unit, await app.data.diff.file(diff, file, !file.whole));
});

function replaceFile(app: App, unit: string, file: DiffFile): void {
  changePage(app, unit, (page) => {
    const files = page.diff.files.map((other) => (other.path === file.path ? file : other));
    return rebuilt(page, { diff: { ...page.diff, files } });
  });
  goToRow(app, diffPage(app.state)?.cursor ?? 0);
}
