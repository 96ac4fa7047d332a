import { reachableAttempts } from '../hosts/lookup.ts';
import { wakingTime } from '../lookup.ts';
import type { Attempt, Run } from '../state.ts';
import type { Step } from '../step.ts';
import { whyAttemptIsSpent, whyBudgetIsSpent } from './money.ts';
import { parkWaiting } from './waiting.ts';

/** Longer than any overload. A usage limit holds no pane. */
const LONGEST_THROTTLE_MINUTES = 24 * 60;

/** Every wait has a limit. Only a tick applies them, since a supervisor first takes in what it missed while down. */
export function enforceDeadlines(step: Step): void {
  const now = wakingTime(step.run, step.now);
  enforce(step, (attempt) => overdue(step.run, attempt, now));
}

export function enforceBudgets(step: Step): void {
  const spent = whyBudgetIsSpent(step.run);
  enforce(step, (attempt) =>
    spent ? `${spent}; raise that, then unpark it` : whyAttemptIsSpent(step.run, attempt),
  );
}

/** What a limit closes keeps its work and its open questions, and parks with the limit named. */
function enforce(step: Step, reached: (attempt: Attempt) => string | null): void {
  for (const attempt of reachableAttempts(step.run)) {
    const why = attempt.end ? null : reached(attempt);
    if (why) parkWaiting(step, attempt, 'a limit was reached', { why, spent: 'limit' });
  }
}

function overdue(run: Run, attempt: Attempt, now: number): string | null {
  const { attemptMinutes } = run.policy.limits;
  const { launched, stall, role, attached } = attempt;
  const over = (since: number, minutes: number | null) => minutes !== null && now - since >= minutes * 60_000;
  if (stall?.kind === 'throttled' && !attached && over(stall.since, LONGEST_THROTTLE_MINUTES))
    return `the ${role} was throttled for a day: ${stall.detail}`;
  if (launched !== null && attempt.pausedSince === null && over(launched + attempt.pausedMs, attemptMinutes))
    return `the ${role} worked longer than limits.attemptMinutes, which is ${attemptMinutes}`;
  return null;
}
