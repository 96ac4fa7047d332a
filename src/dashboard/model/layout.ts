import { newsRows } from '../widgets/digest.ts';
import { askedRows } from '../widgets/pane.ts';
import { inboxOf, listOf } from './fleets.ts';
import { BORDER, headerRowsOf, isNarrow } from './panels.ts';
import { currentPane } from './selection.ts';
import type { State } from './state.ts';

/** The rows inside each panel of the Units view; a panel with none is left out. The preview has the rest. */
export type UnitsLayout = { digest: number; inbox: number; ledger: number } & (
  | { columns: 2; listWidth: number }
  | { columns: 1; list: number }
);

/** A panel's border and padding. */
const SIDES = 4;
/** An agent's screen in a panel. */
const WHOLE_PANE = 120 + SIDES;

const outer = (...panels: number[]): number => panels.reduce((sum, rows) => sum + (rows && rows + BORDER), 0);

export function unitsLayout(state: State): UnitsLayout {
  const { width, height } = state.size;
  const body = height - headerRowsOf(state) - 1;
  const narrow = isNarrow(width);
  const digest = body >= 17 ? Math.min(newsRows(state).length, Math.max(6, body >> 2)) : 0;
  const inbox = Math.min(
    inboxOf(state).length,
    Math.max(1, Math.floor((body - outer(digest)) / (narrow ? 6 : 4))),
  );
  const roomy = body - outer(digest, inbox) >= (narrow ? 34 : 20);
  const ledger = roomy ? Math.min(8, Math.floor(height / 8)) : 0;
  const room = body - outer(digest, inbox, ledger);

  const listWidth = Math.max(Math.min(width >> 1, 64), Math.min(100, width - WHOLE_PANE));
  const dialog = currentPane(state)?.dialog;
  const needs = (panel: number): number => outer(dialog ? askedRows(dialog, panel - SIDES).length : 1);
  if (!narrow && needs(width - listWidth) <= room) return { digest, inbox, ledger, columns: 2, listWidth };

  const list = Math.max(1, Math.min(listOf({ ...state, filter: '' }).count, Math.floor(room * 0.4) - BORDER));
  // A dialog is never cropped: one panel after another gives way to it.
  const least = { digest: 0, inbox: 0, ledger: 0, list: 0 };
  const choices = [
    { digest, inbox, ledger, list },
    { ...least, inbox, list },
    { ...least, inbox: Math.min(1, inbox), list: 1 },
    { ...least, list: 1 },
  ];
  const fitting = choices.find((panels) => outer(...Object.values(panels)) + needs(width) <= body);
  return { ...(fitting ?? least), columns: 1 };
}
