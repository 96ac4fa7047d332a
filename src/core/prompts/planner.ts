import { newsSince } from '../rules/conversations.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import { isGoal } from '../unit/states.ts';
import { conduct, fenced, join, list, type PromptFacts, section, settled } from './parts.ts';

const MOST_LISTED = 200;

export function plannerPrompt(run: Run, goal: Unit, facts: PromptFacts): string {
  const { further } = goal.task;
  return join(
    `# Plan ${goal.id}`,
    'You are a planner, in a throwaway checkout. Read the repository, and divide the goal into units of work for other agents. Build nothing, and commit nothing. Your instructions follow the goal.',
    section(
      'The goal',
      further
        ? `The builder of ${further} found more work than its own task, and proposed it. Plan only that further work. Its own task was:\n\n${facts.task}`
        : facts.task,
    ),
    proposalSoFar(goal),
    ...settled(goal),
    unitsOf(run),
    section(
      'What makes a good unit',
      list([
        'One builder finishes it in one sitting, and it can be reviewed and merged by itself.',
        `It leaves the project working, and brings its own tests.${facts.checks.length > 0 ? ` These must pass after each unit: ${facts.checks.map((line) => `\`${line}\``).join(', ')}.` : ''}`,
        'Its builder knows nothing of what you have read. Name the files, and the interfaces that other units rely on.',
        'Each criterion is something that a reviewer can check.',
        'Units are built side by side. Put one after another only if it needs that code, or changes the same lines.',
      ]),
    ),
    section('How to work', conduct(facts.rules)),
    section(
      'How to finish',
      `Run \`"$PANEFLEET" propose-units --file -\`, which reads this JSON from standard input:\n\n${fenced(FORM, 'json')}\n\nAn id becomes part of a branch name: use lowercase words joined by "-". If the command refuses, mend what it names and run it again. A person then accepts the proposal, or replies.`,
    ),
  );
}

/** What a planner hears when its conversation goes on. */
export function plannerContinuation(run: Run, goal: Unit, resumed: Attempt): string {
  const news = newsSince(goal, resumed);
  const isOwn = goal.attempts.some(({ key }) => key === goal.proposal?.by);
  return join(
    ...(news.length > 0 ? news : ['You were interrupted. Go on where you left off.']),
    !isOwn && proposalSoFar(goal),
    unitsOf(run),
    `(From panefleet: your pane was closed and opened again, in a fresh checkout. ${resumed.end?.kind === 'reported' ? 'Your last proposal was received, even if it shows as cut off. ' : ''}Give the whole proposal, with every task that is not a unit yet, by \`"$PANEFLEET" propose-units --file -\`.)`,
  );
}

const FORM =
  '{"tasks": [{"id": "short-name", "title": "one line", "description": "Markdown", "criteria": ["…"], "after": ["id of a task, or of a unit of the run"]}]}';

const proposalSoFar = ({ proposal }: Unit): string | null =>
  section(
    'The proposal so far. A person may have edited it: keep what they did not ask you to change',
    proposal && fenced(JSON.stringify(proposal.plan), 'json'),
  );

function unitsOf(run: Run): string | null {
  const units = [...run.units.values()].filter((unit) => !isGoal(unit)).slice(-MOST_LISTED);
  return section(
    'Units of the run, whose ids are taken. Your checkout has only those that are merged',
    list(units.map(({ id, state, task }) => `${id} (${state}): ${task.title}`)),
  );
}
