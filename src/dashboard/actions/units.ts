import type { UnitView } from '../../core/view/types.ts';
import { panesOf } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { prose } from '../text/wrap.ts';
import { chosen, named } from './chosen.ts';
import { send } from './command.ts';
import { confirm } from './dialog.ts';

type Step = 'close' | 'respawn' | 'drop' | 'review' | 'merge' | 'unpark';

const sendEach = (app: App, type: Step, units: UnitView[]): void =>
  send(app, ...units.map(({ id }) => ({ type, unit: id })));

export const step =
  (type: Step): Action =>
  (app) =>
    sendEach(app, type, chosen(app));

/** A step that is asked about first. It is taken for the units that the question named. */
export function confirmStep(app: App, type: Step, verb: string, consequence: string): void {
  const units = chosen(app);
  const list = units.length > 1 ? units.map(({ id }) => id).join(', ') : null;
  confirm(app, `${verb} ${named(units)}?`, prose(list, consequence), () => sendEach(app, type, units));
}

export const dispatch: Action = (app) =>
  send(app, { type: 'dispatch', units: chosen(app).map(({ id }) => id) });

export const triage: Action = (app) => send(app, { type: 'triage', units: chosen(app).map(({ id }) => id) });

export const close: Action = (app) =>
  confirmStep(
    app,
    'close',
    'Close',
    'The agent and all that it started are ended. The branch and the worktree are kept.',
  );

export const drop: Action = (app) =>
  confirmStep(app, 'drop', 'Drop', 'A dropped unit leaves the run. Any work on its branch is kept.');

export const respawn: Action = (app) =>
  chosen(app).some(({ id }) => panesOf(app.state, id).length > 0)
    ? confirmStep(
        app,
        'respawn',
        'Respawn',
        'The live agent is ended, and a new one goes on in the same worktree.',
      )
    : step('respawn')(app);
