import type { AttemptEvent } from '../events.ts';
import { type Handlers, handle } from '../handlers.ts';
import { attemptKey, unitOf, wakingTime } from '../lookup.ts';
import type { AttemptStart } from '../records.ts';
import { MOST_REMINDERS } from '../reminder.ts';
import { writes } from '../roles.ts';
import type { Attempt, Run } from '../state.ts';
import { addUsage, UNKNOWN_USAGE, usageSince } from '../usage.ts';

/** Work for this long after a nudge shows that the trouble was over, so the next starts its retries afresh. */
const RECOVERED_MS = 5 * 60_000;

export function evolveAttempt(run: Run, event: AttemptEvent, at: number): void {
  const attempt = run.live.get(event.attempt);
  if (!attempt) throw new Error(`${event.type} for ${event.attempt}, which is not live`);
  Object.assign(attempt, handle(CHANGES, event, attempt, run, at));
  keepPauses(attempt, wakingTime(run, at));
}

const CHANGES: Handlers<AttemptEvent, [attempt: Attempt, run: Run, at: number], Partial<Attempt>> = {
  'attempt/launched': ({ pane }, _, run, at) => ({ pane, launched: wakingTime(run, at) }),
  'attempt/ended': ({ end }, _, __, at) => ({ end, endedAt: at }),
  'attempt/stuck': () => ({ stuck: true }),
  'attempt/closed'(_, { key }, run, at) {
    run.live.delete(key);
    return { closedAt: at };
  },
  'attempt/used'({ usage }, attempt, run) {
    const more = usageSince(attempt.usage, usage);
    for (const whole of [run, unitOf(run, attempt.unit)]) whole.usage = addUsage(whole.usage, more);
    return { usage };
  },
  'attempt/conversed': ({ id }) => ({ conversation: id }),
  'attempt/stalled'({ stall }, { stall: before, nudged, goOns, wanted }, run, at) {
    const now = wakingTime(run, at);
    const since = before && before.kind === stall?.kind ? before.since : now;
    return {
      stall: stall && { ...stall, since },
      wanted: before?.kind === 'dialog' && stall?.kind !== 'dialog' ? null : wanted,
      goOns: !before && now - nudged >= RECOVERED_MS ? 0 : goOns,
    };
  },
  'attempt/asked': ({ question, options = [], via = null }, { asked }, run, at) => ({
    asked: {
      questions: [...(asked?.questions ?? []), question],
      options,
      via,
      since: asked?.since ?? wakingTime(run, at),
    },
  }),
  'attempt/wanted': ({ refusal }) => ({ wanted: refusal }),
  // Whatever it waits for, the wait begins anew when the person leaves. One that they left waiting waits for them.
  'attempt/attended': ({ on }, { stall, reminders, asked }, run, at) => ({
    attached: on,
    asked: asked && !on ? { ...asked, since: wakingTime(run, at) } : asked,
    nudged: wakingTime(run, at),
    reminders: !on && stall?.kind === 'idle' ? MOST_REMINDERS : reminders,
  }),
  'attempt/typed': ({ text }, { unheard }) => ({ unheard: [...unheard, text] }),
  'attempt/heard': ({ text }, { unheard }) => ({ unheard: unheard.filter((each) => each !== text) }),
  'attempt/worked': () => ({ worked: true }),
  'attempt/answered': () => ({ asked: null, owedAnswer: true }),
  'attempt/told': () => ({ owedAnswer: false }),
  'attempt/nudged': ({ why, text }, { reminders, goOns, stall }, run, at) => ({
    reminders: reminders + Number(why === 'reminder'),
    goOns: goOns + Number(why === 'go-on'),
    // An agent that is spoken to has a new turn before it, until its pane says otherwise.
    stall: why !== 'go-on' && text !== null ? null : stall,
    nudged: wakingTime(run, at),
  }),
};

export function reserve(run: Run, start: AttemptStart, at: number): void {
  const unit = unitOf(run, start.unit);
  const { attempts } = unit;
  const attempt: Attempt = {
    key: attemptKey(start),
    reservedAt: at,
    pane: null,
    end: null,
    endedAt: null,
    closedAt: null,
    stuck: false,
    usage: UNKNOWN_USAGE,
    conversation: attempts.find(({ key }) => key === start.resumes)?.conversation ?? null,
    launched: null,
    stall: null,
    asked: null,
    wanted: null,
    attached: false,
    worked: false,
    unheard: [],
    owedAnswer: false,
    pausedSince: null,
    pausedMs: 0,
    reminders: 0,
    goOns: 0,
    nudged: 0,
    // Last, because V8 is many times slower at adding fields to a copy.
    ...start,
  };
  attempts.push(attempt);
  if (writes(start)) unit.host = start.host;
  run.live.set(attempt.key, attempt);
  run.peakPanes = Math.max(run.peakPanes, run.live.size);
}

/** Time spent throttled, waiting for a person or with one is not working time. */
function keepPauses(attempt: Attempt, now: number): void {
  const paused =
    attempt.attached || attempt.asked !== null || (attempt.stall !== null && attempt.stall.kind !== 'idle');
  if (paused) attempt.pausedSince ??= now;
  else if (attempt.pausedSince !== null) {
    attempt.pausedMs += now - attempt.pausedSince;
    attempt.pausedSince = null;
  }
}
