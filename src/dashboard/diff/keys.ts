import { comment, nextFile, nextHunk } from '../actions/diff.ts';
import type { KeyGroup } from '../keys/binding.ts';
import { switchBase } from './open.ts';

// biome-ignore format: one binding a line reads as the table that it is
export const DIFF_KEYS: KeyGroup = { title: 'In a diff', bindings: [
  { keys: ['c'], in: ['diff'], help: 'Comment on the marked hunk', run: comment, hint: 'comment', rank: 'first' },
  { keys: [']', '['], in: ['diff'], help: 'Next and previous hunk', run: nextHunk, hint: 'hunk' },
  { keys: ['→', '←'], in: ['diff'], help: 'Next and previous file', run: nextFile, hint: 'file' },
  { keys: ['b'], in: ['diff'], help: 'Against BASE, or since the last reviewed head', run: switchBase, hint: 'BASE or last review' },
] };
