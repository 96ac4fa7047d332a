import type { ChangedFile } from '../../git/change.ts';
import type { UnitChange } from './on-host.ts';
import type { DiffLine } from './patch.ts';

/** `lines` is `null` for a file that did not fit, until it is opened. `whole` says that no unchanged line is left out. */
export type DiffFile = Omit<ChangedFile, 'patch'> & {
  lines: DiffLine[] | null;
  folded: boolean;
  whole: boolean;
};

export type Diff = {
  /** The commit that it shows or, with `uncommitted`, the one beneath what it shows. */
  sha: string;
  uncommitted: boolean;
  /** The unit's pinned head when the diff was made. While a builder works, `sha` may be past it. */
  head: string | null;
  /** The name of BASE. */
  base: string;
  request: UnitChange;
  cautions: string[];
  files: DiffFile[];
  /** How many files there are besides. */
  unlisted: number;
};

/** What a comment is about, as it stood when the comment was begun. With no `lines`, the whole file. */
export type Subject = {
  path: string;
  sha: string;
  uncommitted: boolean;
  /** Each with its sign. */
  lines: string[];
  /** Numbers in the new file; in the old one if every line was removed. */
  from: number;
  to: number;
  /** The lines on either side, by which it is found again. */
  before: string[];
  after: string[];
};

/** A `draft` was typed and not confirmed, and is not sent. A deleted comment is kept, to be brought back. */
export type Comment = Subject & { id: string; text: string; draft: string | null; deletedAt: number | null };

/** What the cursor can be on. A comment is `astray` if its lines are not in this diff. */
export type Row =
  | { kind: 'caution'; file: null; text: string }
  | { kind: 'file' | 'fold'; file: DiffFile }
  | { kind: 'line'; file: DiffFile; line: DiffLine; index: number; commented: boolean }
  | { kind: 'comment'; file: DiffFile | null; comment: Comment; astray: boolean };

/** What the diff's page holds, besides its unit and its reader. */
export type DiffState = {
  diff: Diff;
  comments: Comment[];
  rows: Row[];
  cursor: number;
  /** The row at which a selection began. */
  mark: number | null;
  /** Whether the person asked for uncommitted work. Until they do, an unfinished unit shows it. */
  uncommitted: boolean | null;
};

/** What can be clicked in it: a row, or a file of the list. */
export type DiffTarget = { kind: 'diff'; on: 'row' | 'file'; index: number };
