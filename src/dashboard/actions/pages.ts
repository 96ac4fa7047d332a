import { failed, refused } from '../../core/problem.ts';
import type { Action, App } from '../app.ts';
import { load } from '../follow.ts';
import { currentPane, panesOf } from '../model/selection.ts';
import { type Page, readerAt } from '../model/state.ts';
import { attach } from '../terminal/attach.ts';
import { span } from '../text/line.ts';
import { attemptLine, checkLine } from '../widgets/detail.ts';
import { activityMark } from '../widgets/marks.ts';
import { current } from './command.ts';
import { choose } from './dialog.ts';

/** A page takes the place of an open one of its kind, so that Esc never goes round in circles. */
export const openPage = (app: App, page: Page): void =>
  app.set({ pages: [...app.state.pages.filter(({ name }) => name !== page.name), page] });

export const showDetail: Action = async (app) => {
  const unit = current(app).id;
  app.set({ loaded: await load(app.data, unit) });
  openPage(app, { name: 'detail', unit, reader: readerAt() });
};

export const openFile =
  (unit: string, title: string, file: string, top?: 'end'): Action =>
  async (app) => {
    const lines = await app.data.lines(file).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ENOENT' ? failed(`Nothing was kept of ${title}: there is no ${file}`) : error;
    });
    openPage(app, { name: 'text', unit, title, lines, reader: readerAt(top) });
  };

/** Offers the transcripts and the check logs, latest first, and the task. */
export const showLogs: Action = async (app) => {
  const { id, promptFile, checkLogs, attempts } = await app.data.detail(current(app).id);
  const transcripts = attempts.flatMap((one) =>
    one.transcript
      ? { label: attemptLine(one), pick: openFile(id, `${one.role} ${one.attempt}`, one.transcript, 'end') }
      : [],
  );
  const logs = checkLogs.map((log) => ({
    label: checkLine(log),
    pick: openFile(id, log.command, log.log, 'end'),
  }));
  const task = { label: [span('The task')], pick: openFile(id, 'task', promptFile) };
  choose(app, `Transcripts and logs of ${id}`, [], [...transcripts.reverse(), ...logs.reverse(), task]);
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
    pick: () => app.terminal.lend(() => attach(app.data.attachCommand(pane))),
  }));
  const at = Math.max(0, panes.indexOf(shown));
  if (panes.length === 1 || app.state.tab === 'panes') return choices[at]?.pick();
  return choose(app, `Attach to which pane of ${unit.id}?`, [], choices, at);
};
