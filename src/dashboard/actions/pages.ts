import { failed, refused } from '../../core/problem.ts';
import { type Page, readerAt } from '../model/page.ts';

import { currentPane, panesOf } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import type { KeptFile } from '../model/target.ts';
import { attach } from '../terminal/attach.ts';
import { span } from '../text/line.ts';
import { keptFiles } from '../widgets/kept-files.ts';
import { activityMark } from '../widgets/marks.ts';
import { current } from './command.ts';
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

export const showLogs: Action = async (app) => {
  const unit = await app.data.detail(current(app).id);
  const choices = keptFiles(unit).map(({ label, file }) => ({ label, pick: openFile(file) }));
  choose(app, `Transcripts and logs of ${unit.id}`, [], choices);
};

/** Attaches to the unit's pane. A unit that has none shows its details. */
export const enterUnit: Action = (app) => {
  const unit = current(app);
  const panes = panesOf(app.state, unit.id).filter(({ id }) => id !== null);
  const shown = currentPane(app.state);
  if (!shown) return showDetail(app);
  if (panes.length === 0)
    throw refused(`The checkout of ${unit.id} is still being prepared. Its pane comes next.`);
  const choices = panes.map((pane) => ({
    label: [span(`${pane.role} ${pane.attempt}, ${pane.agent}: `), activityMark(pane.activity)],
    pick: () => app.terminal.lend((recalled) => attach(app.data.attachCommand(pane), recalled)),
  }));
  const at = Math.max(0, panes.indexOf(shown));
  if (panes.length === 1 || app.state.tab === 'panes') return choices[at]?.pick();
  return choose(app, `Attach to which pane of ${unit.id}?`, [], choices, at);
};
