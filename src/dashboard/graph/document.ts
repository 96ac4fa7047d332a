import { graphRows, type ProposalLine, proposalLines, runGraph } from '../../core/goals/graph.ts';
import type { UnitView } from '../../core/view/types.ts';
import type { Page } from '../model/page.ts';
import { BORDER } from '../model/panels.ts';
import { rememberLast } from '../model/remember.ts';
import type { Document } from '../model/scroll.ts';
import { documentWith } from '../model/scroll.ts';
import { unitById } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { type Line, span } from '../text/line.ts';
import { readable } from '../text/wrap.ts';
import { stateMark } from '../widgets/marks.ts';

export type ProposalPage = Extract<Page, { name: 'proposal' }>;

const PADDING = 2;
/** Clear of the waves' brackets and of the ids, so that a row that runs on is not taken for a unit. */
const INDENT = 10;

const STYLES: Record<ProposalLine['is'], string> = {
  heading: 'dim',
  fault: 'bad',
  graph: '',
  task: 'bold',
  text: '',
};

/** What waits for what among the run's units, as they are now. */
export const graphDocument = (state: State, selected: string): Document =>
  documentWith(runLines(state.fleet?.units, selected, widthIn(state)), INDENT);

/** The version that was opened. A newer one never takes its place unasked, since a key accepts what is shown. */
export function proposalDocument(state: State, { unit, proposal }: ProposalPage): Document {
  const goal = unitById(state.fleet, unit);
  const outdated =
    goal?.state === 'planning'
      ? 'Its planner is at work on the next version.'
      : goal && goal.version !== proposal.version && 'There is a newer version. Press a to see it.';
  const lines = shownLines(proposal, widthIn(state));
  return documentWith(outdated ? [[span(outdated, 'warn')], ...lines] : lines, INDENT);
}

const runLines = rememberLast((all: UnitView[] = [], selected: string, width: number): Line[] => {
  const { units, heading } = runGraph(all);
  const nodes = units.map((unit) => {
    const mark = stateMark(unit);
    return { id: unit.id, after: unit.after, mark, title: `${mark.text} · ${unit.title}` };
  });
  const rows = graphRows(nodes, width).map(({ node: { id, mark }, line }): Line => {
    const at = line.indexOf(mark.text);
    const start = span(line.slice(0, at), id === selected ? 'accent bold' : '');
    return [start, mark, span(line.slice(at + mark.text.length))];
  });
  return [[span(heading, 'dim')], ...rows];
});

const shownLines = rememberLast((proposal: ProposalPage['proposal'], width: number): Line[] =>
  proposalLines(proposal, width).map(({ text, is }) => [span(readable(text), STYLES[is])]),
);

const widthIn = ({ size }: State): number => size.width - BORDER - PADDING;
