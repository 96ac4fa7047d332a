import type { Data } from './data/data.ts';
import type { Size, State } from './model/state.ts';
import type { Terminal } from './terminal/terminal.ts';

/** What a key or a click has to work with. */
export type App = {
  readonly state: State;
  /** Changes the state; the screen follows. */
  set(change: Partial<State>): void;
  /** Waits a moment for the state to show something, and goes on if it does not. */
  until(holds: (state: State) => boolean): Promise<void>;
  /** The inside of the panel that scrolls: the dialog's if one is open. */
  viewport(): Size;
  data: Data;
  terminal: Terminal;
  quit(): void;
};

/** Keys that were typed ahead wait for an action's promise. What it throws is shown to the person. */
export type Action = (app: App) => void | Promise<void>;
