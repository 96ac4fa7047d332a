import { oneLine } from '../../core/text.ts';
import { documentOfDiff } from '../diff/document.ts';
import { graphDocument, proposalDocument } from '../graph/document.ts';
import { type Document, inView } from '../model/scroll.ts';
import { readerOf } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { joined, type Line, span } from '../text/line.ts';
import { readable } from '../text/wrap.ts';
import { detailDocument } from './detail.ts';
import { ledgerDocument } from './ledger.ts';
import { DOT, searchMark } from './marks.ts';
import type { Widget } from './widget.ts';

/** Whatever is being read: the ledger, a unit's details, a graph, a log or a transcript. */
export const reader: Widget = (state, area) => {
  const document = documentOf(state);
  const { top, search } = readerOf(state);
  const { rows, first, last } = inView(document, top, area, search);

  const following = state.pages.length === 0 && top === 'end' ? [span('following', 'good')] : [];
  const place = document.count > 0 ? [span(`${first + 1}-${last + 1} of ${document.count}`, 'dim')] : [];
  return { rows, ...titlesOf(state), footer: joined([searchMark(readerOf(state)), following, place], DOT) };
};

export function documentOf(state: State): Document {
  const page = state.pages.at(-1);
  if (!page) return ledgerDocument(state);
  if (page.name === 'diff') return documentOfDiff(state, page);
  if (page.name === 'graph') return graphDocument(state, page.unit);
  if (page.name === 'proposal') return proposalDocument(state, page);
  if (page.name === 'detail') return detailDocument(state, page.unit);
  const text = (index: number): string => page.lines[index] ?? '';
  return {
    count: page.lines.length,
    text,
    at: (index) => [[span(readable(text(index)))]],
    indent: 0,
  };
}

function titlesOf(state: State): { title: Line; corner?: Line } {
  const page = state.pages.at(-1);
  if (page?.name === 'graph') return { title: [span('What waits for what', 'bold')] };
  if (page?.name === 'proposal') return { title: [span(page.unit, 'bold'), DOT, span('proposal')] };
  if (page)
    return {
      title: [span(page.unit, 'bold'), DOT, span(page.name === 'text' ? oneLine(page.title) : 'details')],
    };
  const { unit } = state.ledger;
  return { title: [span('Ledger', 'bold')], corner: unit ? [span(`only ${unit}`, 'warn')] : [] };
}
