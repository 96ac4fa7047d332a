import type { State } from '../model/state.ts';
import { diffPage } from './page.ts';

/** The file list, with its border: so many columns beside the diff, or else so many rows above it. */
export type ListRoom = { columns: number; rows: number };

export function listRoomOf(state: State): ListRoom {
  const { width, height } = state.size;
  if (width >= 120) return { columns: Math.min(48, Math.max(32, width >> 2)), rows: 0 };
  const files = diffPage(state)?.diff.files.length ?? 0;
  return { columns: 0, rows: files > 1 && height >= 20 ? 2 + Math.min(files, height >> 3) : 0 };
}

/** The width that the diff's lines have. */
export const codeWidthOf = (state: State): number => state.size.width - listRoomOf(state).columns - 4;
