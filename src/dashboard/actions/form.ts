import { messageOf } from '../../core/problem.ts';
import { editText } from '../../trying/edit-text.ts';
import { entered, type Field, insert, moveByLine, togglePick } from '../model/field.ts';
import type { Action, App, Dialog, Form } from '../model/state.ts';
import type { Line } from '../text/line.ts';
import { complain } from './notice.ts';

export const openForm = (
  app: App,
  title: string,
  text: Line[],
  fields: Field[],
  submit: Form['submit'],
): void => app.set({ dialog: { kind: 'form', title, text, top: 0, fields, at: 0, error: null, submit } });

/** An action on the open form and its current field. */
const onForm =
  (act: (app: App, form: Dialog & Form, field: Field) => void | Promise<void>): Action =>
  (app) => {
    const { dialog } = app.state;
    const field = dialog?.kind === 'form' && dialog.fields[dialog.at];
    return field ? act(app, dialog, field) : undefined;
  };

export const changeField = (change: (field: Field) => Field): Action =>
  onForm((app, form, field) => {
    const fields = form.fields.with(form.at, change(field));
    app.set({ dialog: { ...form, fields } });
    form.changed?.(app, fields);
  });

export const typeInForm = (text: string): Action =>
  changeField((field) => (field.kind === 'many' && text === ' ' ? togglePick(field) : insert(field, text)));

export const goToField = (at: number): Action => onForm((app, form) => app.set({ dialog: { ...form, at } }));

export const nextField = (by: 1 | -1): Action =>
  onForm((app, { at, fields }) => goToField((at + by + fields.length) % fields.length)(app));

export const nextLine = (by: 1 | -1): Action =>
  onForm((app, _form, field) => {
    const moved = moveByLine(field, by);
    return (moved ? changeField(() => moved) : nextField(by))(app);
  });

/** Goes on to a field that must be filled in; when none is left, submits. */
export const enter: Action = onForm((app, form) => {
  const { fields, at } = form;
  const missing = fields.findIndex((field) => field.required && !/\S/.test(entered(field)));
  if (missing < 0) return submitForm(app, form);
  const error = missing <= at ? `${fields[missing]?.name} cannot be empty.` : null;
  return app.set({ dialog: { ...form, at: missing, error } });
});

async function submitForm(app: App, form: Dialog & Form): Promise<void> {
  app.set({ dialog: null });
  const values = new Map(form.fields.map((field) => [field.name, entered(field)]));
  try {
    await form.submit(app, (name) => values.get(name) ?? '');
  } catch (error) {
    if (!app.state.dialog) return app.set({ dialog: { ...form, at: 0, error: messageOf(error) } });
    app.set({ setAside: form });
    complain(app, error);
  }
}

export const newLine: Action = onForm((app, _form, field) =>
  (field.kind === 'lines' ? typeInForm('\n') : enter)(app),
);

/** Opens the current field in the editor, or from a short field the long one. */
export const editInEditor: Action = onForm(async (app, form, current) => {
  const field =
    current.kind === 'lines' ? current : (form.fields.find(({ kind }) => kind === 'lines') ?? current);
  try {
    const text = await app.terminal.lend(() => editText(field.text));
    const at = form.fields.indexOf(field);
    const edited = insert({ ...field, text: '', cursor: 0 }, text);
    app.set({ dialog: { ...form, at, error: null } });
    await changeField(() => edited)(app);
  } catch (error) {
    app.set({ dialog: { ...form, error: messageOf(error) } });
  }
});

/** A slip on Esc loses nothing: the form can be brought back. */
export const cancelForm: Action = onForm((app, form) =>
  app.set({ dialog: null, setAside: form.fields.some(({ text }) => text) ? form : app.state.setAside }),
);

export const restoreForm: Action = (app) => app.set({ dialog: app.state.setAside, setAside: null });
