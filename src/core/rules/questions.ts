import { isSweeping } from '../allowances.ts';
import { unitOf, workersOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import type { OpenQuestion } from '../records.ts';
import { isNo, planAnswered } from '../reminder.ts';
import type { Via } from '../reports.ts';
import { writes } from '../roles.ts';
import type { Attempt, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { grantRefusal, refusalsBehind } from './allowing.ts';
import { restart, tellNext } from './conversations.ts';
import { requireUnparkable, unpark } from './parks.ts';
import { requireBuilder } from './refusals.ts';

type Asked = { question: string; options?: string[]; via?: Via };

/** Asked again, a question is the same wait. `ask` finds an earlier answer by itself. */
export function ask(step: Step, unit: Unit, attempt: Attempt, { question, options, via }: Asked): void {
  if (attempt.asked?.questions.includes(question)) return;
  if (waitsInCommand(via) && unit.answers.some((known) => known.question === question)) {
    return attempt.asked ? undefined : step.emit({ type: 'attempt/answered', attempt: attempt.key });
  }
  step.emit({
    type: 'attempt/asked',
    attempt: attempt.key,
    question,
    ...(options && { options }),
    ...(via && { via }),
  });
  if (via === 'plan') withdrawGoAhead(step, unit);
  const what = asksForGoAhead(unit, attempt) ? 'plan' : 'question';
  step.log(unit.id, `${what} from the ${attempt.role}: ${withOptions([question], options)}`);
}

/** The answer is recorded on the unit, so that every later attempt is given it too. */
export function answer(step: Step, unit: Unit, said: string, by: string): void {
  const askers = workersOf(unit).filter(({ asked }) => asked);
  const { park } = unit;
  const left = askers.length === 0 && !park?.questions && unit.question;
  if (left && !park) {
    requireBuilder(step.run, unit);
    tellNext(step, unit, record(step, unit, left, said));
    if (unit.state !== 'held') step.move(unit, 'held');
  } else if (askers.length === 0) {
    if (park?.class !== 'needs-human')
      throw refused(
        `${unit.id} has no open question.\nTo write to its agent: panefleet reply ${unit.id} TEXT`,
      );
    requireUnparkable(step, unit);
    tellNext(
      step,
      unit,
      record(step, unit, left || { ...park, questions: park.questions ?? [park.why] }, said),
    );
  }
  for (const attempt of askers) answerLive(step, unit, attempt, said);
  step.log(unit.id, `answer by ${by}: ${said}`);
  if (park && isYes(said))
    for (const refusal of refusalsBehind(unit))
      if (!isSweeping(refusal)) grantRefusal(step, unit, refusal, by);
  if (unit.park) unpark(step, unit, 'answered');
}

/** A person has answered in the pane, where panefleet does not read along. */
export function answeredInPane(step: Step, attempt: Attempt): void {
  const { asked } = attempt;
  if (!asked || attempt.end || waitsInCommand(asked.via)) return;
  const unit = unitOf(step.run, attempt.unit);
  if (asksForGoAhead(unit, attempt))
    record(step, unit, { ...asked, plan: true }, 'It was given in the pane.');
  step.emit({ type: 'attempt/answered', attempt: attempt.key });
  step.log(unit.id, 'its question was answered in its pane');
}

/** A go-ahead is for one plan and one task. */
export function withdrawGoAhead(step: Step, { id, answers }: Unit): void {
  if (answers.some(({ plan }) => plan)) step.emit({ type: 'unit/go-ahead-withdrawn', unit: id });
}

export function openQuestion(unit: Unit, attempt: Attempt): OpenQuestion | null {
  const { asked } = attempt;
  return (
    asked && {
      questions: asked.questions,
      ...(asked.options.length > 0 && { options: asked.options }),
      ...(asksForGoAhead(unit, attempt) && { plan: true }),
    }
  );
}

export const awaitsGoAhead = ({ task, answers }: Unit): boolean =>
  task.kind === 'plan' && !answers.some(({ plan }) => plan);

/** A builder that was asked for a plan may well end its turn on it, and not run `plan`. */
export const asksForGoAhead = (unit: Unit, attempt: Attempt): boolean =>
  attempt.asked?.via === 'plan' || (attempt.asked?.via === 'prose' && writes(attempt) && awaitsGoAhead(unit));

export const withOptions = (questions: string[], options: string[] = []): string =>
  [questions.join(' / '), ...options.map((option, place) => `(${place + 1}) ${option}`)].join(' ');

function answerLive(step: Step, unit: Unit, attempt: Attempt, said: string): void {
  const { key, asked, stall } = attempt;
  if (!asked) return;
  const text = record(step, unit, { ...asked, plan: asksForGoAhead(unit, attempt) }, said);
  step.emit({ type: 'attempt/answered', attempt: key });
  // Typing at a dialog would pick from it.
  if (asked.via === 'tool' || stall?.kind === 'dialog') {
    tellNext(step, unit, text);
    restart(step, unit, attempt, 'its question was answered');
  } else if (asked.via === 'prose' || stall?.kind === 'idle' || stall?.kind === 'waiting')
    step.emit({ type: 'attempt/nudged', attempt: key, why: 'answer', text });
}

/** Returns the words in which the agent hears it. A bare number picks that option. */
function record(step: Step, unit: Unit, open: OpenQuestion, said: string): string {
  const answer = (/^\s*\d+\s*$/.test(said) && open.options?.[Number(said) - 1]) || said;
  for (const question of open.questions)
    step.emit({
      type: 'unit/answered',
      unit: unit.id,
      question,
      answer,
      ...(open.plan && !isNo(answer) && { plan: true }),
    });
  return open.plan ? planAnswered(answer) : `The answer to your question: ${answer}`;
}

const waitsInCommand = (via: Via | null | undefined): boolean => !via || via === 'plan';

export const isYes = (text: string): boolean =>
  /^\s*(y|yes|ok|okay|sure|allow( it)?|go ahead)(,? (please|go ahead|allow it))?[.!\s]*$/i.test(text);
