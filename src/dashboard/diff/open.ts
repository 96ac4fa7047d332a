import { current } from '../actions/command.ts';
import { openPage } from '../actions/pages.ts';
import type { Diff } from '../model/diff.ts';
import { readerAt } from '../model/page.ts';
import type { Action, App } from '../model/state.ts';
import { diffPage } from './page.ts';

async function openDiff(app: App, kind: Diff['against']['kind']): Promise<void> {
  const unit = await app.data.detail(current(app).id);
  if (!app.state.fleet) return;
  const diff = await app.data.diff(unit, app.state.fleet.run, kind);
  openPage(app, { name: 'diff', unit: unit.id, diff, hunk: 0, reader: readerAt() });
}

export const showDiff: Action = (app) => openDiff(app, diffPage(app.state)?.diff.against.kind ?? 'base');

export const switchBase: Action = (app) =>
  openDiff(app, diffPage(app.state)?.diff.against.kind === 'base' ? 'reviewed' : 'base');
