import type { AttemptEvent } from '../events.ts';
import { attemptKey, unitOf, wakingTime } from '../lookup.ts';
import type { Attempt, AttemptStart, Run } from '../state.ts';
import { addUsage, UNKNOWN_USAGE, usageSince } from '../usage.ts';

/** Work for this long after a nudge shows that the trouble was over, so the next starts its retries afresh. */
const RECOVERED_MS = 5 * 60_000;

export function evolveAttempt(run: Run, event: AttemptEvent, at: number): void {
  const attempt = run.live.get(event.attempt);
  if (!attempt) throw new Error(`${event.type} for ${event.attempt}, which is not live`);
  const now = wakingTime(run, at);
  switch (event.type) {
    case 'attempt/launched':
      attempt.pane = event.pane;
      attempt.launched = now;
      break;
    case 'attempt/ended':
      attempt.end = event.end;
      attempt.endedAt = at;
      break;
    case 'attempt/stuck':
      attempt.stuck = true;
      break;
    case 'attempt/closed':
      attempt.closedAt = at;
      run.live.delete(attempt.key);
      break;
    case 'attempt/used': {
      const unit = unitOf(run, attempt.unit);
      const more = usageSince(attempt.usage, event.usage);
      attempt.usage = event.usage;
      unit.usage = addUsage(unit.usage, more);
      run.usage = addUsage(run.usage, more);
      break;
    }
    case 'attempt/conversed':
      attempt.conversation = event.id;
      break;
    case 'attempt/stalled': {
      const since = attempt.stall && attempt.stall.kind === event.stall?.kind ? attempt.stall.since : now;
      if (!attempt.stall && now - attempt.nudged >= RECOVERED_MS) attempt.goOns = 0;
      attempt.stall = event.stall && { ...event.stall, since };
      break;
    }
    case 'attempt/asked':
      attempt.asked ??= { questions: [], since: now };
      attempt.asked.questions.push(event.question);
      break;
    case 'attempt/answered':
      attempt.asked = null;
      attempt.owedAnswer = true;
      break;
    case 'attempt/told':
      attempt.owedAnswer = false;
      break;
    case 'attempt/nudged':
      if (event.why === 'reminder') attempt.reminders++;
      if (event.why === 'go-on') attempt.goOns++;
      // An agent that is spoken to has a new turn before it, until its pane says otherwise.
      if (event.why !== 'go-on' && event.text !== null) attempt.stall = null;
      attempt.nudged = now;
      break;
    default:
      event satisfies never;
  }
  keepPauses(attempt, now);
}

export function reserve(run: Run, start: AttemptStart, at: number): void {
  const attempt: Attempt = {
    key: attemptKey(start),
    reservedAt: at,
    pane: null,
    end: null,
    endedAt: null,
    closedAt: null,
    stuck: false,
    usage: UNKNOWN_USAGE,
    conversation: null,
    launched: null,
    stall: null,
    asked: null,
    owedAnswer: false,
    pausedSince: null,
    pausedMs: 0,
    reminders: 0,
    goOns: 0,
    nudged: 0,
    // Last, because V8 is many times slower at adding fields to a copy.
    ...start,
  };
  unitOf(run, start.unit).attempts.push(attempt);
  run.live.set(attempt.key, attempt);
  run.peakPanes = Math.max(run.peakPanes, run.live.size);
}

/** Time spent throttled or waiting for a person is not working time. */
function keepPauses(attempt: Attempt, now: number): void {
  const paused = attempt.asked !== null || (attempt.stall !== null && attempt.stall.kind !== 'idle');
  if (paused) attempt.pausedSince ??= now;
  else if (attempt.pausedSince !== null) {
    attempt.pausedMs += now - attempt.pausedSince;
    attempt.pausedSince = null;
  }
}
