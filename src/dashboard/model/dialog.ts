import type { Action, App } from '../app.ts';
import type { KeyGroup } from '../keys/binding.ts';
import type { Line } from '../text/line.ts';
import type { Field } from './field.ts';

export type Choice = { label: Line; pick: Action };

/** The text of each field by its name. */
type Values = (name: string) => string;

export type Form = {
  kind: 'form';
  fields: Field[];
  at: number;
  error: string | null;
  /** If it throws, the form comes back with what was typed. */
  submit(app: App, values: Values): void | Promise<void>;
};

/**
 * A dialog's actions are bound when it opens, to the unit, the head or the question that it shows.
 * `text` stands above its controls, and scrolls from `top` where it does not fit.
 */
export type Dialog = { title: string; text: Line[]; top: number } & (
  | { kind: 'help'; groups: KeyGroup[] }
  | { kind: 'message' }
  | { kind: 'confirm'; yes: Action }
  | { kind: 'choice'; choices: Choice[]; at: number }
  | Form
);
