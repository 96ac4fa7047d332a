import type { FleetView, Timeline, UnitDetail } from '../../core/view/types.ts';
import type { Pool } from '../../core/words.ts';
import type { Seen } from '../data/seen.ts';
import type { Dialog } from './dialog.ts';
import type { Comment, Diff } from './diff.ts';

export type Size = { width: number; height: number };

export const TABS = ['units', 'panes', 'timeline', 'ledger'] as const;
export type Tab = (typeof TABS)[number];

/** A line of a document and a row of it as wrapped; or its end, wherever that comes to be. */
export type Position = { line: number; row: number } | 'end';
export type Reader = { top: Position; search: string; match: number | null };

export const readerAt = (top: Position = { line: 0, row: 0 }): Reader => ({ top, search: '', match: null });

/** A view that opens over a tab, and that Esc leaves. */
export type Page = { unit: string; reader: Reader } & (
  | { name: 'detail' }
  | { name: 'diff'; diff: Diff; hunk: number }
  | { name: 'text'; title: string; lines: string[] }
);

export type DiffPage = Extract<Page, { name: 'diff' }>;

export type Notice = { text: string; tone: 'good' | 'warn' | 'bad' };

/** `excerpt` is the end of the last transcript or, before there is one, the start of the task. */
export type Loaded = { detail: UnitDetail; excerpt: { of: 'task' | 'transcript'; lines: string[] } };

export type State = {
  size: Size;
  banner: string | null;
  /** `null` with no run. */
  fleet: FleetView | null;
  /** Why the fleet cannot be read. */
  problem: string | null;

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
  marked: ReadonlySet<string>;
  filter: string;
  seen: Seen;
  comments: Comment[];

  loaded: Loaded | null;
  timeline: Timeline | null;
  ledgerTail: string[];
  ledger: { lines: string[]; unit: string | null; reader: Reader };
};

export const startingState = (size: Size, banner: string | null): State => ({
  size,
  banner,
  fleet: null,
  problem: null,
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
  marked: new Set(),
  filter: '',
  seen: new Map(),
  comments: [],
  loaded: null,
  timeline: null,
  ledgerTail: [],
  ledger: { lines: [], unit: null, reader: readerAt('end') },
});

export type View = Tab | Page['name'] | 'welcome';

export function viewOf({ fleet, tab, pages }: State): View {
  if (!fleet || (tab === 'units' && fleet.units.length + fleet.attention.length === 0)) return 'welcome';
  return pages.at(-1)?.name ?? tab;
}
