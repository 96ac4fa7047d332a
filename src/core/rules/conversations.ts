import { converses, writes } from '../roles.ts';
import type { Attempt, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { endAttempt } from './ending.ts';
// A builder's or a planner's conversation outlives its pane. Answers, replies and repairs go on in it.

/** The builder whose conversation the next one would go on with. One that died or was closed may be what was wrong. */
export function toResume(unit: Unit): Attempt | undefined {
  const last = unit.attempts.findLast(
    (attempt, place) => place >= unit.leftAt && converses(attempt) && attempt.pane !== null,
  );
  if (!last?.conversation || unit.opening === 'fresh') return undefined;
  const isSound = last.end?.kind !== 'died' && last.end?.kind !== 'closed';
  return isSound || last.reopened || unit.opening === 'reopened' || newsSince(unit, last).length > 0
    ? last
    : undefined;
}

export const newsSince = ({ news, attempts }: Unit, attempt: Attempt): string[] => {
  // One that met a limit or a dialog at once may never have read what it was told.
  const place = attempts.indexOf(attempt);
  const heard = attempts.findLastIndex(
    (each, at) => at <= place && converses(each) && each.pane !== null && (each.worked || !each.resumes),
  );
  return news.flatMap(({ text, after }) => (after > heard ? text : []));
};

export const tellNext = (step: Step, unit: Unit, text: string): void =>
  step.emit({ type: 'unit/news-added', unit: unit.id, text });

/** For what cannot be typed into a pane or does not reach a running CLI: it is closed, and opened again with the news. */
export function restart(step: Step, unit: Unit, attempt: Attempt, why: string): void {
  endAttempt(step, attempt, { kind: 'interrupted', why });
  if (writes(attempt)) step.move(unit, 'held');
}

/** It was opened for a person, who has said nothing to it. */
export const isUntouched = ({ reopened, worked }: Attempt): boolean => reopened === true && !worked;
