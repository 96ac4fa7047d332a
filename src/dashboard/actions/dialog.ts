import type { KeyGroup } from '../keys/binding.ts';
import { type Action, type App, type Choice, viewOf } from '../model/state.ts';
import type { Line } from '../text/line.ts';
import { scrollRange } from '../widgets/dialog.ts';

export const confirm = (app: App, title: string, text: Line[], yes: Action): void =>
  app.set({ dialog: { kind: 'confirm', title, text, top: 0, yes } });

export const choose = (app: App, title: string, text: Line[], choices: Choice[], at = 0): void =>
  app.set({ dialog: { kind: 'choice', title, text, top: 0, choices, at } });

/** Each by the first key of its binding. They fit a screen of 80x24. */
const EVERYDAY = ['j', 'N', 'd', 'Enter', 'x', 'Tab', 'a', 'v', 'L', 's', 'Esc', 'q'];

/** Lists those of a day's keys that work in the view. */
export function showHelp(app: App, table: KeyGroup[]): void {
  const view = viewOf(app.state);
  const bindings = table
    .flatMap((group) => group.bindings)
    .filter((binding) => binding.in.includes(view) && EVERYDAY.includes(binding.keys[0]))
    .sort((a, b) => EVERYDAY.indexOf(a.keys[0]) - EVERYDAY.indexOf(b.keys[0]));
  const groups = [
    { title: 'Everyday', bindings },
    { title: 'More', bindings: [{ keys: ['Space'], help: 'Show every key of this view' }] },
  ];
  app.set({ dialog: { kind: 'help', title: 'Help: keys', text: [], top: 0, groups } });
}

/** Lists the keys that work in the view. */
export function showAllKeys(app: App, table: KeyGroup[]): void {
  const view = viewOf(app.state);
  const groups = table
    .map(({ title, bindings }) => ({
      title,
      bindings: bindings.filter((binding) => binding.in.includes(view)),
    }))
    .filter(({ bindings }) => bindings.length > 0);
  app.set({ dialog: { kind: 'help', title: 'Help: all keys', text: [], top: 0, groups } });
}

export const closeDialog: Action = (app) => app.set({ dialog: null });

export const sayYes: Action = (app) => {
  const { dialog } = app.state;
  app.set({ dialog: null });
  return dialog?.kind === 'confirm' ? dialog.yes(app) : undefined;
};

/** With no index, the choice under the cursor. */
export const pickChoice =
  (index?: number): Action =>
  (app) => {
    const { dialog } = app.state;
    const choice = dialog?.kind === 'choice' ? dialog.choices[index ?? dialog.at] : undefined;
    if (choice) app.set({ dialog: null });
    return choice?.pick(app);
  };

export function moveChoice(app: App, by: number): void {
  const { dialog } = app.state;
  if (dialog?.kind !== 'choice') return;
  app.set({ dialog: { ...dialog, at: (dialog.at + by + dialog.choices.length) % dialog.choices.length } });
}

export function scrollDialog(app: App, by: number, unit: 'rows' | 'pages'): void {
  const { dialog, size } = app.state;
  if (!dialog) return;
  const { room, last } = scrollRange(dialog, size);
  const top = Math.min(dialog.top, last) + by * (unit === 'pages' ? Math.max(1, room - 1) : 1);
  app.set({ dialog: { ...dialog, top: Math.max(0, Math.min(last, top)) } });
}
