import { failed } from '../../core/problem.ts';
import { type Page, readerAt } from '../model/page.ts';

import { currentCheck } from '../model/queue.ts';
import { currentItems } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import type { KeptFile } from '../model/target.ts';
import { keptFiles, setupLog } from '../widgets/kept-files.ts';
import { current } from './chosen.ts';
import { choose } from './dialog.ts';

/** A page takes the place of an open one of its kind, so that Esc never goes round in circles. */
export const openPage = (app: App, page: Page): void =>
  app.set({ pages: [...app.state.pages.filter(({ name }) => name !== page.name), page] });

export const showDetail: Action = async (app) => {
  const unit = current(app).id;
  app.set({ loaded: await app.data.load(unit) });
  openPage(app, { name: 'detail', unit, reader: readerAt() });
};

export const openFile =
  ({ unit, title, path, top }: KeptFile): Action =>
  async (app) => {
    const lines = await app.data.lines(path).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ENOENT' ? failed(`Nothing was kept of ${title}: there is no ${path}`) : error;
    });
    openPage(app, { name: 'text', unit, title, lines, reader: readerAt(top) });
  };

/** The log that explains what waits, or that of the running check, opens at once. From a log, or with none, all are listed. */
export const showLogs: Action = async (app) => {
  const { state } = app;
  const failure = currentItems(state).find(({ log }) => log)?.log;
  const running = state.tab === 'queue' ? currentCheck(state)?.running : null;
  if (state.pages.length === 0) {
    if (running)
      return openFile({
        kind: 'file',
        unit: current(app).id,
        title: running.command,
        path: running.log,
        top: 'end',
      })(app);
    if (failure) return openFile(setupLog(current(app).id, failure))(app);
  }
  const unit = await app.data.detail(current(app).id);
  const choices = keptFiles(unit).map(({ label, file }) => ({ label, pick: openFile(file) }));
  choose(app, `Transcripts and logs of ${unit.id}`, [], choices);
};
