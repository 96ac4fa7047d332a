import type { DiffTarget } from '../diff/state.ts';
import type { Tab } from './page.ts';

/** A file that the fleet keeps for a unit. A log or a transcript opens at its end. */
export type KeptFile = { kind: 'file'; unit: string; title: string; path: string; top?: 'end' };

/** What a piece of the screen stands for when it is clicked. */
export type Target =
  | KeptFile
  | DiffTarget
  | { kind: 'key'; key: string }
  | { kind: 'tab'; tab: Tab }
  | { kind: 'unit'; id: string; fleet?: string }
  | { kind: 'fleet'; fleet: string }
  | { kind: 'check'; key: string }
  | { kind: 'item' | 'tile'; key: string; unit: string | null; fleet?: string }
  | { kind: 'choice' | 'field'; index: number };
