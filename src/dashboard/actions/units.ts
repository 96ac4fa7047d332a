import type { UnitView } from '../../core/view/types.ts';
import { field, listIn } from '../model/field.ts';
import { panesOf, unitById } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { prose } from '../text/wrap.ts';
import { chosen, current, named, send, submit } from './command.ts';
import { confirm } from './dialog.ts';
import { openForm } from './form.ts';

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

const DEFAULT_AGENT = 'default';

export const addUnit: Action = async (app) => {
  const units = app.state.fleet?.units.map(({ id }) => id) ?? [];
  const after = field('After', 'many', { options: units, placeholder: 'optional: units to merge first' });
  const fields = [
    field('Id', 'line', { required: true, placeholder: 'a short name, such as fix-login' }),
    field('Prompt', 'lines', { required: true, placeholder: 'what the agent is to do' }),
    field('Criteria', 'lines', { placeholder: 'optional, one to a line' }),
    field('Agent', 'one', { options: [DEFAULT_AGENT, ...(await app.data.agents())] }),
    ...(units.length > 0 ? [after] : []),
    field('Kind', 'one', { options: ['change', 'fix: its tests must fail without it'] }),
  ];
  openForm(app, 'New unit', [], fields, async (_, values) => {
    const unit = values('Id');
    const { selected } = app.state;
    await submit(app, {
      type: 'add',
      unit,
      prompt: values('Prompt'),
      criteria: listIn(values('Criteria')),
      agent: values('Agent') === DEFAULT_AGENT ? undefined : values('Agent'),
      after: listIn(values('After')),
      fix: values('Kind') !== 'change',
    });
    await app.until(({ fleet }) => !!unitById(fleet, unit));
    // If the person has moved on meanwhile, the cursor is theirs.
    if (app.state.selected === selected && unitById(app.state.fleet, unit))
      app.set({ selected: unit, focus: null });
  });
};

export const editUnit: Action = async (app) => {
  const unit = await app.data.detail(current(app).id);
  const text = app.data.prompt(unit);
  const warning = unit.verdicts.length > 0 ? prose('A changed task voids its verdicts.') : [];
  openForm(
    app,
    `Edit ${unit.id}`,
    warning,
    [field('Prompt', 'lines', { text, required: true })],
    (_, values) =>
      values('Prompt') === text
        ? undefined
        : submit(app, { type: 'edit', unit: unit.id, prompt: values('Prompt') }),
  );
};
