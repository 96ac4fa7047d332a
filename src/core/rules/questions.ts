import { workersOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import type { Attempt, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { requireUnparkable, unpark } from './parks.ts';

/** Asked again, a question is the same wait; one that has its answer is no wait at all. */
export function ask(step: Step, unit: Unit, attempt: Attempt, question: string): void {
  if (attempt.asked?.questions.includes(question)) return;
  if (unit.answers.some((known) => known.question === question)) {
    return attempt.asked ? undefined : step.emit({ type: 'attempt/answered', attempt: attempt.key });
  }
  step.emit({ type: 'attempt/asked', attempt: attempt.key, question });
  step.log(unit.id, `question from the ${attempt.role}: ${question}`);
}

/** The answer is recorded on the unit, so that every later attempt is given it too. */
export function answer(step: Step, unit: Unit, text: string, by: string): void {
  const askers = workersOf(unit).filter(({ asked }) => asked);
  const record = (question: string) =>
    step.emit({ type: 'unit/answered', unit: unit.id, question, answer: text });
  if (askers.length === 0) {
    if (unit.park?.class !== 'needs-human') {
      throw refused(
        `${unit.id} has no open question.\nTo write to its agent: panefleet send ${unit.id} TEXT`,
      );
    }
    requireUnparkable(step, unit);
    for (const question of unit.park.questions ?? [unit.park.why]) record(question);
  }
  for (const { key, asked, stall } of askers) {
    for (const question of asked?.questions ?? []) record(question);
    step.emit({ type: 'attempt/answered', attempt: key });
    // An agent that gave up waiting for `ask` has ended its turn, and hears the answer as a message.
    if (stall?.kind === 'idle' || stall?.kind === 'waiting') {
      step.emit({
        type: 'attempt/nudged',
        attempt: key,
        why: 'answer',
        text: `The answer to your question: ${text}`,
      });
    }
  }
  step.log(unit.id, `answer by ${by}: ${text}`);
  if (unit.park) unpark(step, unit, 'answered');
}
