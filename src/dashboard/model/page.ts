import type { UnitDetail } from '../../core/view/types.ts';
import type { DiffState } from '../diff/state.ts';

export type Size = { width: number; height: number };

export const TABS = ['units', 'panes', 'timeline', 'ledger', 'queue'] as const;
export type Tab = (typeof TABS)[number];

/** A line of a document and a row of it as wrapped; or its end, wherever that comes to be. */
export type Position = { line: number; row: number } | 'end';

export type Reader = { top: Position; search: string; match: number | null };

export const readerAt = (top: Position = { line: 0, row: 0 }): Reader => ({ top, search: '', match: null });

/** A view that opens over a tab, and that Esc leaves. */
export type Page = { unit: string; reader: Reader } & (
  | { name: 'detail' }
  | { name: 'graph' }
  | { name: 'proposal'; proposal: NonNullable<UnitDetail['proposal']> }
  | ({ name: 'diff' } & DiffState)
  | { name: 'text'; title: string; lines: string[] }
);

export type DiffPage = Extract<Page, { name: 'diff' }>;

export type Notice = { text: string; tone: 'good' | 'warn' | 'bad' };

/** `excerpt` is the end of what tells why its last worker ended unfinished or, with no such thing, its task. */
export type Loaded = { detail: UnitDetail; excerpt: { of: 'task' | 'last screen' | 'log'; lines: string[] } };
