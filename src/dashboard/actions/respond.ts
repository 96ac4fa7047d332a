import { refused } from '../../core/problem.ts';
import { counted } from '../../core/text.ts';
import { PARK_CLASSES } from '../../core/words.ts';
import { field } from '../model/field.ts';
import { currentItems } from '../model/selection.ts';
import type { Action } from '../model/state.ts';
import { prose } from '../text/wrap.ts';
import { said } from '../widgets/marks.ts';
import { chosen, named } from './chosen.ts';
import { send, submit, vet } from './command.ts';
import { confirm } from './dialog.ts';
import { openForm } from './form.ts';

export const grant: Action = async (app) => {
  const units = chosen(app);
  await vet(app, 'grant', units);
  const why = field('Why', 'line', { required: true, placeholder: 'it is written in the ledger' });
  openForm(
    app,
    `Grant ${named(units)} one more round`,
    prose(...units.map(({ park }) => park?.why)),
    [why],
    (_, values) =>
      submit(app, ...units.map(({ id }) => ({ type: 'grant' as const, unit: id, why: values('Why') }))),
  );
};

export const park: Action = async (app) => {
  const units = chosen(app);
  await vet(app, 'park', units);
  const fields = [
    field('Why', 'line', { required: true, placeholder: 'the decision or the fact that it waits on' }),
    field('Class', 'one', { options: [...PARK_CLASSES] }),
  ];
  openForm(app, `Park ${named(units)}`, [], fields, (_, values) => {
    const reason = {
      class: PARK_CLASSES.find((name) => name === values('Class')) ?? 'needs-human',
      why: values('Why'),
    };
    return submit(app, ...units.map(({ id }) => ({ type: 'park' as const, unit: id, ...reason })));
  });
};

/** The current incident; from anywhere else, all of them, once they have been listed. */
export const acknowledge: Action = (app) => {
  const incident = currentItems(app.state).find((item) => item.incident !== undefined)?.incident;
  if (incident !== undefined) return send(app, { type: 'ack', incident });
  const all = app.state.fleet?.attention.filter((item) => item.incident !== undefined) ?? [];
  if (all.length === 0) throw refused('There is no incident to acknowledge.');
  const list = prose(...all.map(({ unit, text }) => `${unit ?? 'run'}: ${text}`));
  return confirm(app, `Acknowledge ${counted(all.length, 'incident')}?`, list, () =>
    send(app, ...all.map((item) => ({ type: 'ack' as const, incident: item.incident }))),
  );
};

export const trust: Action = (app) => {
  const change = app.state.fleet?.run.configChange;
  if (!change) throw refused('No change of panefleet.json waits.');
  const diff = change.diff.map((line) => said(line, line.startsWith('+') ? 'good' : 'bad'));
  confirm(app, 'Put this change of panefleet.json in force?', diff, () =>
    send(app, { type: 'trust', pin: change.pin }),
  );
};
