import { reachableAttempts } from '../hosts/lookup.ts';
import { wakingTime } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import type { Stall } from '../records.ts';
import { GO_ON, MOST_REMINDERS, reminder } from '../reminder.ts';
import type { Attempt } from '../state.ts';
import type { Step } from '../step.ts';
import { isUntouched } from './conversations.ts';
import { pauseAgent } from './deaths.ts';
import { agentIsPaused, withdrawIncidents } from './incidents.ts';

/** An agent that looks idle may still be between two turns. */
const IDLE_GRACE_MS = 2000;
const FIRST_RETRY_MS = 15_000;
const LONGEST_RETRY_MS = 15 * 60_000;
const MOST_RETRIES_AFTER_ERRORS = 3;

/** What the pane shows never ends an attempt by itself: a stalled agent is talked to, or waited for. */
export function stalled(step: Step, attempt: Attempt, stall: Stall | null): void {
  const before = attempt.stall;
  if (
    attempt.end ||
    (before?.kind === stall?.kind && before?.detail === stall?.detail && before?.limit === stall?.limit)
  )
    return;
  step.emit({ type: 'attempt/stalled', attempt: attempt.key, stall });
  if (stall?.kind !== 'throttled' && stall?.kind !== 'errored') return;
  if (before?.kind !== stall.kind) step.log(attempt.unit, `${attempt.role} ${stall.kind}: ${stall.detail}`);
  if (stall.kind !== 'errored' || !step.run.autopilot) return;
  const other = [...step.run.live.values()].find(
    ({ unit, agent, stall: theirs }) =>
      unit !== attempt.unit &&
      agent === attempt.agent &&
      theirs?.kind === 'errored' &&
      theirs.detail === stall.detail,
  );
  if (other) pauseAgent(step, attempt.agent, [other.unit, attempt.unit], stall.detail);
}

/** Whatever paused an agent is over once its model answers again. */
export function worked(step: Step, attempt: Attempt): void {
  if (!attempt.worked) step.emit({ type: 'attempt/worked', attempt: attempt.key });
  if (!agentIsPaused(step.run, attempt.agent)) return;
  withdrawIncidents(step, ({ cause, of }) => cause === 'agent-paused' && of === attempt.agent);
  step.log(null, `${attempt.agent} works again, and is no longer paused`);
}

export function nudgeStalled(step: Step): void {
  const now = wakingTime(step.run, step.now);
  for (const attempt of reachableAttempts(step.run)) {
    const { stall, key, unit, role } = attempt;
    if (
      !stall ||
      attempt.end ||
      attempt.asked ||
      attempt.attached ||
      isUntouched(attempt) ||
      needsPerson(attempt)
    )
      continue;
    const waited = now - Math.max(stall.since, attempt.nudged);
    if (stall.kind === 'idle') {
      if (waited < IDLE_GRACE_MS) continue;
      step.emit({ type: 'attempt/nudged', attempt: key, why: 'reminder', text: reminder(role) });
      step.log(unit, `${role} ended its turn with no report, and was reminded`);
    } else if (waited >= Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** attempt.goOns)) {
      step.emit({ type: 'attempt/nudged', attempt: key, why: 'go-on', text: GO_ON });
    }
  }
}

/** Whether the supervisor has nothing left to try for a stalled agent. */
export function needsPerson({ stall, reminders, goOns }: Attempt): boolean {
  if (!stall) return false;
  switch (stall.kind) {
    case 'dialog':
    case 'waiting':
      return true;
    case 'idle':
      return reminders >= MOST_REMINDERS;
    case 'errored':
      return goOns >= MOST_RETRIES_AFTER_ERRORS;
    case 'throttled':
      return false;
    default:
      return unhandled(stall.kind);
  }
}
