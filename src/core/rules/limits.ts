import { wakingTime } from '../lookup.ts';
import type { Attempt, Park, Run } from '../state.ts';
import type { Step } from '../step.ts';
import { dollars } from '../usage.ts';
import { endAttempt } from './ending.ts';
import { needsPerson } from './stalls.ts';

/** Longer than any provider's usage window but the weekly one. */
const LONGEST_THROTTLE_MINUTES = 24 * 60;

/** Every wait has a limit. What a limit closes keeps its work, and parks with the limit named. */
export function enforceLimits(step: Step): void {
  for (const attempt of step.run.live.values()) {
    const reason = attempt.end ? null : limitReached(step.run, attempt, wakingTime(step.run, step.now));
    if (!reason) continue;
    const why = reason.spent ? 'a limit was reached' : 'nobody answered';
    endAttempt(step, attempt, { kind: 'parked', why, park: { class: 'needs-human', ...reason } });
  }
}

export function whyBudgetIsSpent({ policy, usage }: Run): string | null {
  const { runUsd } = policy.limits;
  if (runUsd === null || usage.usd === null || usage.usd < runUsd) return null;
  return `the run has cost ${dollars(usage.usd)}, and limits.runUsd is ${runUsd}`;
}

function limitReached(
  run: Run,
  attempt: Attempt,
  now: number,
): Pick<Park, 'why' | 'spent' | 'questions'> | null {
  const { attemptMinutes, attemptUsd, questionMinutes } = run.policy.limits;
  const { launched, asked, stall, usage, role } = attempt;
  const over = (since: number, minutes: number | null) => minutes !== null && now - since >= minutes * 60_000;
  const limit = (why: string) => ({ why, spent: 'limit' as const });

  const spent = whyBudgetIsSpent(run);
  if (spent) return limit(spent);
  if (attemptUsd !== null && usage.usd !== null && usage.usd >= attemptUsd) {
    return limit(`the ${role} has cost ${dollars(usage.usd)}, and limits.attemptUsd is ${attemptUsd}`);
  }
  if (asked && over(asked.since, questionMinutes)) {
    return {
      why: `no answer within limits.questionMinutes to: ${asked.questions.join(' / ')}`,
      questions: asked.questions,
    };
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
