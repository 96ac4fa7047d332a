import { refused } from '../../core/problem.ts';
import type { UnitView } from '../../core/view/types.ts';
import type { Shown } from '../../trying/enter.ts';
import { currentPane, currentUnit, panesOf } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { attach } from '../terminal/attach.ts';
import { span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { activityMark } from '../widgets/marks.ts';
import { current } from './chosen.ts';
import { whilePending } from './command.ts';
import { choose, confirm } from './dialog.ts';
import { showDetail } from './pages.ts';

/** Attaches to the unit's pane. With none, its conversation is reopened; with none of that, it shows its details. */
export const enterUnit: Action = (app) => {
  const unit = current(app);
  const panes = panesOf(app.state, unit.id).filter(({ id }) => id !== null);
  const shown = currentPane(app.state);
  if (!shown) return reopen(app, unit);
  if (panes.length === 0)
    throw refused(`The checkout of ${unit.id} is still being prepared. Its pane comes next.`);
  const choices = panes.map((pane) => ({
    label: [span(`${pane.role} ${pane.attempt}, ${pane.agent}: `), activityMark(pane.activity)],
    pick: () => attachTo(app, pane),
  }));
  const at = Math.max(0, panes.indexOf(shown));
  if (panes.length === 1 || app.state.tab === 'panes') return choices[at]?.pick();
  return choose(app, `Attach to which pane of ${unit.id}?`, [], choices, at);
};

export const attachTo = (app: App, pane: Shown): Promise<void> =>
  app.terminal.lend(async (recalled) => attach(await app.data.attachProgram(pane), recalled));

async function reopen(app: App, { id, flags }: UnitView): Promise<void> {
  if (await app.data.refusal({ of: 'reopen', unit: id })) return showDetail(app);
  if (!flags.REVIEWED) return enterReopened(app, id);
  const text = prose('Its conversation goes on, and its review no longer counts.');
  return confirm(app, `Reopen ${id}?`, text, () => enterReopened(app, id));
}

async function enterReopened(app: App, unit: string): Promise<void> {
  const pane = await whilePending(app, `reopen ${unit}`, app.data.paneToEnter(unit));
  const { state } = app;
  // A person who has gone on to something else must not find their keys in an agent.
  if (state.dialog || state.finding || currentUnit(state)?.id !== unit) return;
  await attachTo(app, pane);
}
