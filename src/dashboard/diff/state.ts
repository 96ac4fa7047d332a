import type { Diff } from '../model/diff.ts';

/** What the diff's page holds, besides its unit and its reader. */
export type DiffState = { diff: Diff; hunk: number };

/** What can be clicked in it. */
export type DiffTarget = { kind: 'hunk' | 'hunk in place'; index: number };
