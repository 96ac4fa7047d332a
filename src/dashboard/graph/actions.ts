import { proposalGraph, sizeOf } from '../../core/goals/graph.ts';
import { messageOf, refused } from '../../core/problem.ts';
import { editText } from '../../trying/edit-text.ts';
import { agentFields, agentIn } from '../actions/agent-fields.ts';
import { current } from '../actions/chosen.ts';
import { submit } from '../actions/command.ts';
import { confirm } from '../actions/dialog.ts';
import { openForm } from '../actions/form.ts';
import { goToNewUnit } from '../actions/move.ts';
import { openPage } from '../actions/pages.ts';
import { field } from '../model/field.ts';
import { readerAt } from '../model/page.ts';
import { unitById } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { prose } from '../text/wrap.ts';
import type { ProposalPage } from './document.ts';

export const newGoal: Action = async (app) => {
  const { agent, model } = await agentFields(app);
  const fields = [
    field('Goal', 'lines', { required: true, placeholder: 'what a planner is to divide into units' }),
    agent,
    model,
    field('Id', 'line', { placeholder: 'optional: a short name' }),
  ];
  openForm(app, 'New goal', prose('Nothing is queued until you accept.'), fields, async (_, values) => {
    const before = app.state;
    const { units } = await submit(app, {
      type: 'plan',
      goal: values('Goal'),
      ...agentIn(values),
      unit: values('Id') || undefined,
    });
    await goToNewUnit(app, before, units);
  });
};

export const showGraph: Action = (app) =>
  openPage(app, { name: 'graph', unit: app.state.selected ?? '', reader: readerAt() });

export async function showProposal(app: App): Promise<void> {
  const { id: unit, proposal } = await app.data.detail(current(app).id);
  if (!proposal) throw refused(`${unit} has no proposal yet.`);
  openPage(app, { name: 'proposal', unit, proposal, reader: readerAt() });
}

const onProposal =
  (act: (app: App, page: ProposalPage) => void | Promise<void>): Action =>
  (app) => {
    const page = app.state.pages.at(-1);
    return page?.name === 'proposal' ? act(app, page) : undefined;
  };

export const accept = onProposal((app, { unit, proposal: { plan, version } }) => {
  const then = app.state.fleet?.run.autopilot ? 'Autopilot starts them.' : 'P or d starts them.';
  const text = prose(`Version ${version} queues ${sizeOf(proposalGraph(plan))}. ${then}`);
  confirm(app, `Accept the proposal of ${unit}?`, text, async () => {
    await submit(app, { type: 'accept', unit, version });
    app.set({ pages: [] });
  });
});

export const decline = onProposal((app, { unit }) =>
  confirm(app, `Decline ${unit}?`, prose('Nothing is queued. The proposal is kept.'), async () => {
    await submit(app, { type: 'decline', unit });
    app.set({ pages: [] });
  }),
);

export const revise = onProposal((app, page) => edit(app, page, written(page)));

const written = ({ proposal }: ProposalPage): string => JSON.stringify(proposal.plan, null, 2);

async function edit(app: App, page: ProposalPage, text: string): Promise<void> {
  const { unit, proposal } = page;
  const draft = await app.terminal.lend(() => editText(text, 'proposal.json'));
  if (draft === written(page)) return;
  const { parseProposal } = await import('../../core/goals/parse.ts');
  try {
    await submit(app, {
      type: 'revise',
      unit,
      version: proposal.version,
      plan: parseProposal(draft, 'Your text').plan,
    });
  } catch (error) {
    return confirm(app, 'Go on editing?', prose(messageOf(error)), () => edit(app, page, draft));
  }
  await app.until(({ fleet }) => unitById(fleet, unit)?.version !== proposal.version);
  await showProposal(app);
}
