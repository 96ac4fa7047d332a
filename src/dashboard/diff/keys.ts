import type { KeyGroup } from '../keys/binding.ts';
import type { State } from '../model/state.ts';
import { deleteComment, restoreComment, writeComment } from './commenting.ts';
import { chooseFile, nextChange, nextComment, nextFile, toggleSelection } from './cursor.ts';
import { switchBase, switchUncommitted, toggleFold, toggleWhole } from './open.ts';
import { diffPage, inDiff } from './page.ts';
import type { DiffState, Row } from './state.ts';

const has = (holds: (page: DiffState, row: Row | undefined) => unknown) => (state: State) => {
  const page = diffPage(state);
  return page && holds(page, page.rows[page.cursor]);
};

/** Opens whatever the cursor is on. */
const enter = inDiff((app, { rows, cursor, mark }) => {
  const row = rows[cursor];
  if (mark === null && (row?.kind === 'file' || row?.kind === 'fold')) return toggleFold(app);
  return mark === null && row?.kind === 'line' && row.line.kind === 'hunk'
    ? toggleWhole(app)
    : writeComment(app);
});

// biome-ignore format: one binding a line reads as the table that it is
export const DIFF_KEYS: KeyGroup = { title: 'In a diff', bindings: [
  { keys: ['c'], in: ['diff'], help: 'Comment on the line, the selection or the file; on a comment, edit it', run: writeComment, hint: 'comment', rank: 'first' },
  { keys: ['Enter'], in: ['diff'], help: 'Open the fold, the skipped lines or the comment', run: enter, hint: 'open', rank: 'first', when: has((_, row) => row?.file?.folded || row?.kind === 'comment' || (row?.kind === 'line' && row.line.kind === 'hunk')) },
  { keys: ['d'], in: ['diff'], help: 'Delete the comment', run: deleteComment, hint: 'delete', rank: 'first', when: has((_, row) => row?.kind === 'comment') },
  { keys: ['u'], in: ['diff'], help: 'Bring back the comment that was deleted', run: restoreComment },
  { keys: ['Space', 'V'], in: ['diff'], help: 'Begin a selection of lines, or drop it', run: toggleSelection, hint: 'select' },
  { keys: [']', '['], in: ['diff'], help: 'Next and previous change', run: nextChange, hint: 'change' },
  { keys: ['→', '←'], in: ['diff'], help: 'Next and previous file', run: nextFile, hint: 'file', when: has(({ diff }) => diff.files.length > 1) },
  { keys: ['}', '{'], in: ['diff'], help: 'Next and previous comment', run: nextComment, hint: 'comments', rank: 'last', when: has(({ comments }) => comments.length) },
  { keys: ['f'], in: ['diff'], help: 'Pick a file', run: chooseFile, hint: 'files', rank: 'last', when: has(({ diff }) => diff.files.length > 1) },
  { keys: ['z'], in: ['diff'], help: 'Fold the file, or unfold it', run: toggleFold, hint: 'fold', rank: 'last' },
  { keys: ['e'], in: ['diff'], help: 'The entire file, or its changes alone', run: toggleWhole, hint: 'entire file', rank: 'last' },
  { keys: ['b'], in: ['diff'], help: 'Against BASE, or since the last reviewed head', run: switchBase, hint: 'BASE or last review' },
  { keys: ['W'], in: ['diff'], help: 'With uncommitted work, or without', run: switchUncommitted, hint: 'commits only', when: has(({ diff }) => diff.uncommitted) },
] };
