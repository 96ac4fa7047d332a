import type { Digest, FleetView, Timeline } from '../../core/view/types.ts';
import type { Pool } from '../../core/words.ts';
import type { DiffStat } from '../../git/sizes.ts';
import type { Trouble } from '../../protocol/trouble.ts';
import type { Data } from '../data/data.ts';
import type { Seen } from '../data/seen.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Line } from '../text/line.ts';
import type { Field } from './field.ts';
import { type Loaded, type Notice, type Page, type Reader, readerAt, type Size, type Tab } from './page.ts';

/** The dashboard as one repository has it. The fields that `model/fleets.ts` names are the same for all. */
export type State = {
  size: Size;
  banner: string | null;
  /** In the view of all fleets, the state of each, to be read through `everyFleet`. */
  fleets: readonly State[] | null;
  /** The `key` of the repository that has the cursor, and that keys act on. */
  front: string;
  /** Tells this repository from the others. */
  key: string;
  /** Its main checkout. */
  root: string;
  /** The name of the repository's folder. */
  repository: string;
  /** `null` with no run. */
  fleet: FleetView | null;
  /** Why the fleet cannot be read. */
  problem: string | null;
  trouble: Trouble['kind'] | null;
  /** Those of its panes in view, by attempt. They change with no change of the state. */
  screens: Map<string, Line[]>;

  tab: Tab;
  pages: Page[];
  dialog: Dialog | null;
  /** The last form that was left with something typed in it. */
  setAside: Dialog | null;
  /** Set while a filter or a search is being typed. */
  finding: boolean;
  notice: Notice | null;
  /** The commands that have not been answered yet. */
  pending: string[];
  /** Caps that were asked for, until the view shows them. */
  askedCaps: Partial<Record<Pool, { cap: number }>>;

  /** Kept by id, so that nothing that comes or goes can move the cursor to another unit. */
  selected: string | null;
  /** The item of the inbox that Tab went to. */
  focus: string | null;
  /** The pane that the cursor was put on among the tiles. */
  tile: string | null;
  /** The row of the queue that the cursor was put on. */
  check: string | null;
  marked: ReadonlySet<string>;
  filter: string;
  seen: Seen;

  /** When the person's last absence began; 0 if they have never looked. */
  leftAt: number;
  /** What happened meanwhile, until their first key. */
  digest: Digest | null;

  /** By head; `null` where git could not tell. */
  sizes: ReadonlyMap<string, DiffStat | null>;
  /** The commits of the default branch that BASE lacks. */
  ahead: number;
  /** The last lines of the running checks in view, by log. */
  outputs: ReadonlyMap<string, string[]>;
  loaded: Loaded | null;
  timeline: Timeline | null;
  ledgerTail: string[];
  ledger: { lines: string[]; unit: string | null; reader: Reader };
};

export type Choice = { label: Line; pick: Action };

/** The text of each field by its name. */
export type Values = (name: string) => string;

export type Form = {
  kind: 'form';
  fields: Field[];
  at: number;
  error: string | null;
  /** Hears of each change, to keep a draft. */
  changed?(app: App, fields: Field[]): void;
  /** If it throws, the form comes back with what was typed. */
  submit(app: App, values: Values): unknown;
};

/**
 * A dialog's actions are bound when it opens, to the unit, the head or the question that it shows.
 * `text` stands above its controls, and scrolls from `top` where it does not fit.
 */
export type Dialog = { title: string; text: Line[]; top: number } & (
  | { kind: 'help'; groups: { title: string; bindings: { keys: string[]; help: string }[] }[] }
  | { kind: 'message' }
  | { kind: 'confirm'; yes: Action }
  | { kind: 'choice'; choices: Choice[]; at: number }
  | Form
);

/** What a key or a click has to work with. It stays with its repository, wherever the cursor goes meanwhile. */
export type App = {
  readonly state: State;
  /** Changes the state; the screen follows. */
  set(change: Partial<State>): void;
  /** Waits a moment for the state to show something, and goes on if it does not. */
  until(holds: (state: State) => boolean, ms?: number): Promise<void>;
  /** The inside of the panel that scrolls: the dialog's if one is open. */
  viewport(): Size;
  /** That of another repository. */
  of(key: string): App;
  readonly data: Data;
  terminal: Terminal;
  quit(): void;
};

/** Keys that were typed ahead wait for an action's promise. What it throws is shown to the person. */
export type Action = (app: App) => void | Promise<void>;

export const startingState = (size: Size, banner: string | null, repository: string): State => ({
  size,
  banner,
  fleets: null,
  front: '',
  key: '',
  root: '',
  repository,
  fleet: null,
  problem: null,
  trouble: null,
  screens: new Map(),
  tab: 'units',
  pages: [],
  dialog: null,
  setAside: null,
  finding: false,
  notice: null,
  pending: [],
  askedCaps: {},
  selected: null,
  focus: null,
  tile: null,
  check: null,
  marked: new Set(),
  filter: '',
  seen: new Map(),
  leftAt: 0,
  digest: null,
  sizes: new Map(),
  ahead: 0,
  outputs: new Map(),
  loaded: null,
  timeline: null,
  ledgerTail: [],
  ledger: { lines: [], unit: null, reader: readerAt('end') },
});

export type View = Tab | Page['name'] | 'welcome';

export function viewOf({ fleet, fleets, tab, pages }: State): View {
  const isEmpty = !fleet || (tab === 'units' && fleet.units.length + fleet.attention.length === 0);
  if (fleets ? fleets.length === 0 : isEmpty) return 'welcome';
  return pages.at(-1)?.name ?? tab;
}
