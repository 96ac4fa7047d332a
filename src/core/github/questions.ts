import type { UnitInput } from '../delivery/inputs.ts';
import type { Post } from '../delivery/records.ts';
import { pin } from '../pin.ts';
import { refused } from '../problem.ts';
import { needsGrant } from '../rules/budgets.ts';
import { requireUnparkable } from '../rules/parks.ts';
import { answer } from '../rules/questions.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { draft, withdrawPosts } from './posts.ts';
import { questionText } from './wording.ts';

/** The command is the person's yes. */
export function askOnIssue(step: Step, unit: Unit, text: string | undefined, by: string): void {
  const { tracker } = step.run.github;
  const { issue, asked, posts } = unit.github;
  if (issue === null || !tracker)
    throw refused(`${unit.id} did not come from an issue, so it has none to ask on.`);
  if (unit.park?.class !== 'needs-human') throw refused(`${unit.id} is not parked on a question.`);
  requireUnparkable(step, unit);
  if (asked)
    throw refused(`The question of ${unit.id} is on issue #${issue} already, and its replies are read.`);

  const words = questionText(text ? [text] : (unit.park.questions ?? [unit.park.why]));
  // The same words on a later park are a new question, which the old replies do not answer.
  const key = `question-${pin(`${unit.home} ${posts.length} ${words}`).slice(0, 8)}`;
  const place = { repository: tracker, number: issue, thread: null };
  draft(step, unit, { key, kind: 'question', ...place, text: words }, true);
  step.emit({ type: 'github/question-asked', unit: unit.id, key });
  step.log(unit.id, `${by} puts its question on issue #${issue}`);
}

/** The posted question whose replies are awaited. */
export const askedPost = ({ github }: Unit): Post | undefined =>
  github.asked
    ? github.posts.find(({ key, state }) => key === github.asked && state === 'posted')
    : undefined;

/** `replies` are from people with write access only. */
export function replied(step: Step, unit: Unit, { key, replies }: UnitInput<'github/replied'>): void {
  if (unit.github.asked !== key || replies.length === 0 || !step.run.units.has(unit.id)) return;
  // A limit was lowered since the question was put. A reply is no grant.
  if (needsGrant(step.run, unit)) return;
  const authors = [...new Set(replies.map(({ author }) => author))].join(', ');
  const text = replies
    .map((reply) => (replies.length > 1 ? `${reply.author}: ` : '') + reply.text)
    .join('\n\n');
  answer(step, unit, text, `${authors} on issue #${unit.github.issue}`);
}

export function forgetQuestion(step: Step, unit: Unit): void {
  const { asked, posts } = unit.github;
  if (!asked) return;
  const discarded = posts.some(({ key, state }) => key === asked && state === 'discarded');
  if (unit.park?.class === 'needs-human' && !discarded) return;
  withdrawPosts(step, unit, ({ key }) => key === asked);
  step.emit({ type: 'github/question-dropped', unit: unit.id });
}
