import type { Dialog, PaneView } from '../../core/view/types.ts';
import type { Size } from '../model/page.ts';
import type { State } from '../model/state.ts';
import { type Line, slice, span, textOf, widthOf } from '../text/line.ts';
import { paragraph, wrap } from '../text/wrap.ts';
import { optionRows } from './item.ts';
import { clipped } from './sections.ts';

/**
 * The end of a pane's screen, where an agent does its talking. Once it waits for a person, lines that are
 * too long are wrapped. A dialog that would lose its top even so is shown by its words alone.
 */
export function paneRows({ screens }: State, pane: PaneView, { width, height }: Size): Line[] {
  if (pane.activity === 'unreachable' || pane.activity === 'pending')
    return paragraph(pane.reason, width, 'dim').slice(0, height);
  if (!pane.id) return [[span('Preparing its checkout.', 'dim')]];
  const screen = screens.get(pane.key);
  if (screen?.length === 0) return [[span('No output yet.', 'dim')]];
  const last = <Row>(rows: Row[]): Row[] => rows.slice(Math.max(0, rows.length - height));
  if (pane.activity !== 'needs-input' && pane.activity !== 'idle' && !pane.dialog)
    return last(screen ?? []).map((row) => slice(row, 0, width));

  const rows = last(last(screen ?? []).flatMap((row) => reflowed(row, width)));
  if (!pane.dialog || lettersOf(textOf(rows.flat())).includes(lettersOf(pane.dialog.question))) return rows;
  const options = optionRows(pane.dialog.options, width);
  const question = paragraph(pane.dialog.question, width, 'bold');
  return [...clipped(question, Math.max(1, height - options.length), width), ...options];
}

/** A question and its options, whole. */
export const askedRows = ({ question, options }: Dialog, width: number): Line[] => [
  ...paragraph(question, width),
  ...optionRows(options, width),
];

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/** What fills a row up to the edge of the agent's screen: spaces, a rule, the side of a box. */
const FILLING = /[\s\u2500-\u259f]+$/u;

function reflowed(row: Line, width: number): Line[] {
  const text = textOf(row);
  const used = widthOf(row) - (FILLING.exec(text)?.[0].length ?? 0);
  if (used <= width) return [slice(row, 0, width)];
  return wrap(slice(row, 0, used), width, Math.max(0, text.search(/[^\s\u2500-\u259f]/u)));
}
