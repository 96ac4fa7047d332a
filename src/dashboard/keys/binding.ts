import { type App, type Dialog, type State, type View, viewOf } from '../model/state.ts';

/** Where a key is pressed: in a view, in a dialog, or while typing after `/`. */
export type Scope = View | Dialog['kind'] | 'finding';

export const scopeOf = (state: State): Scope =>
  state.dialog?.kind ?? (state.finding ? 'finding' : viewOf(state));

export type Binding = {
  keys: [string, ...string[]];
  in: Scope[];
  /** It acts on the marked units, which may be of several repositories. */
  onMarked?: true;
  /** For the help and the manual. */
  help: string;
  /** `by` is 1 for the first and third of its keys, and -1 for the second and fourth. */
  run(app: App, by: 1 | -1, key: string): void | Promise<void>;
  /** A word for the hints. It shows only `when` the key is of use; the key itself always works. */
  hint?: string | ((state: State) => string);
  when?(state: State): unknown;
  /** Which hints give way when they do not all fit: those ranked `last`, and never those ranked `always`. */
  rank?: 'first' | 'last' | 'always';
};

export type KeyGroup = { title: string; bindings: Binding[] };
