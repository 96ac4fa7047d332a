import { refused } from '../../core/problem.ts';
import { counted } from '../../core/text.ts';
import type { Dialog, GithubUnitView, PaneView } from '../../core/view/types.ts';
import { PARK_CLASSES } from '../../core/words.ts';
import { field } from '../model/field.ts';
import { currentItems, currentPane } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { said } from '../widgets/marks.ts';
import { chosen, current, named, send, submit } from './command.ts';
import { choose, confirm } from './dialog.ts';
import { openForm } from './form.ts';

/** Answers what the unit is waiting on: its agent's dialog, its question, a draft to post, or a thread. */
export const answer: Action = (app) => {
  const { id: unit, github } = current(app);
  const pane = currentPane(app.state);
  if (pane?.dialog?.options.length) return pickOption(app, pane, pane.dialog);
  const items = currentItems(app.state);
  const draft = github.drafts.find(({ key }) => items[0]?.key.endsWith(key)) ?? github.drafts[0];
  const asked = items.find(({ kind }) => kind === 'question' || kind === 'parked');
  if (draft && (!asked || items[0]?.kind === 'post')) return decideDraft(app, unit, draft);
  const thread = items.find(({ kind }) => kind === 'thread');
  if (thread && !asked)
    return confirm(app, `Have a builder follow up ${unit}?`, prose(thread.text), () =>
      send(app, { type: 'follow-up', unit }),
    );
  if (!asked && items.some(({ kind }) => kind === 'dialog'))
    throw refused(`The dialog of ${unit} has no options to pick from here. Enter attaches.`);
  if (!asked) throw refused(`${unit} has asked nothing. To write to its agent, press s.`);
  return openForm(
    app,
    `Answer ${unit}`,
    prose(asked.text),
    [field('Answer', 'lines', { required: true })],
    (_, values) => submit(app, { type: 'answer', unit, text: values('Answer') }),
  );
};

/** The fingerprint goes along, so that the option is picked only in the dialog that the person read. */
function pickOption(app: App, pane: PaneView, { question, options, fingerprint }: Dialog): void {
  const choices = options.map((label, option) => ({
    label: [span(label)],
    pick: () => send(app, { type: 'pick', attempt: pane.key, fingerprint, option }),
  }));
  choose(app, `${pane.unit} asks`, prose(question), choices);
}

/** The cursor starts on the choice that does nothing, so that no stray Enter posts in a person's name. */
function decideDraft(app: App, unit: string, { key, what, text }: GithubUnitView['drafts'][number]): void {
  const decide = (yes: boolean) => () => send(app, { type: 'post', unit, yes, key });
  choose(app, `${unit}: ${what}`, prose(text), [
    { label: [span('Not now')], pick: () => {} },
    { label: [span('Post it on GitHub')], pick: decide(true) },
    { label: [span('Discard it')], pick: decide(false) },
  ]);
}

export const sendMessage: Action = (app) => {
  const units = chosen(app);
  openForm(app, `Send to ${named(units)}`, [], [field('Message', 'lines', { required: true })], (_, values) =>
    submit(app, ...units.map(({ id }) => ({ type: 'send' as const, unit: id, text: values('Message') }))),
  );
};

export const grant: Action = (app) => {
  const units = chosen(app);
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

export const park: Action = (app) => {
  const units = chosen(app);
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
