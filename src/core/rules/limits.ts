import { wakingTime } from '../lookup.ts';
import type { Park } from '../records.ts';
import type { Attempt, Run } from '../state.ts';
import type { Step } from '../step.ts';
import { dollars } from '../usage.ts';
import { endAttempt } from './ending.ts';
import { needsPerson } from './stalls.ts';

/** Longer than any provider's usage window but the weekly one. */
const LONGEST_THROTTLE_MINUTES = 24 * 60;

type Reason = Pick<Park, 'why' | 'spent'>;

/** Every wait has a limit. Only a tick applies them, since a supervisor first takes in what it missed while down. */
export const enforceDeadlines = (step: Step): void =>
  enforce(step, (attempt) => overdue(step.run, attempt, wakingTime(step.run, step.now)));

export const enforceBudgets = (step: Step): void => enforce(step, (attempt) => overspent(step.run, attempt));

export function whyBudgetIsSpent({ policy, usage }: Run): string | null {
  const { runUsd } = policy.limits;
  if (runUsd === null || usage.usd === null || usage.usd < runUsd) return null;
  return `the run has cost ${dollars(usage.usd)}, and limits.runUsd is ${runUsd}`;
}

/** What a limit closes keeps its work and its open questions, and parks with the limit named. */
function enforce(step: Step, reached: (attempt: Attempt) => Reason | null): void {
  for (const attempt of step.run.live.values()) {
    const reason = attempt.end ? null : reached(attempt);
    if (!reason) continue;
    const why = reason.spent ? 'a limit was reached' : 'nobody answered';
    const open = attempt.asked && { questions: attempt.asked.questions };
    endAttempt(step, attempt, { kind: 'parked', why, park: { class: 'needs-human', ...reason, ...open } });
  }
}

const limit = (why: string): Reason => ({ why, spent: 'limit' });

function overspent(run: Run, { usage, role }: Attempt): Reason | null {
  const { attemptUsd } = run.policy.limits;
  const spent = whyBudgetIsSpent(run);
  if (spent) return limit(`${spent}; raise that, then unpark it`);
  if (attemptUsd === null || usage.usd === null || usage.usd < attemptUsd) return null;
  return limit(`the ${role} has cost ${dollars(usage.usd)}, and limits.attemptUsd is ${attemptUsd}`);
}

function overdue(run: Run, attempt: Attempt, now: number): Reason | null {
  const { attemptMinutes, questionMinutes } = run.policy.limits;
  const { launched, asked, stall, role } = attempt;
  const over = (since: number, minutes: number | null) => minutes !== null && now - since >= minutes * 60_000;

  if (asked && over(asked.since, questionMinutes)) {
    return { why: `no answer within limits.questionMinutes to: ${asked.questions.join(' / ')}` };
  }
  if (stall && needsPerson(attempt) && over(Math.max(stall.since, attempt.nudged), questionMinutes)) {
    return { why: `the ${role} waited longer than limits.questionMinutes for a person: ${stall.detail}` };
  }
  if (stall?.kind === 'throttled' && over(stall.since, LONGEST_THROTTLE_MINUTES)) {
    return limit(`the ${role} was throttled for a day: ${stall.detail}`);
  }
  if (
    launched !== null &&
    attempt.pausedSince === null &&
    over(launched + attempt.pausedMs, attemptMinutes)
  ) {
    return limit(`the ${role} worked longer than limits.attemptMinutes, which is ${attemptMinutes}`);
  }
  return null;
}
