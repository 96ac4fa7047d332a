import type { Agent } from '../agents/adapter.ts';
import { type Standing, UNSPOKEN } from '../agents/records/conversation.ts';
import { type Throttle, throttleIn } from '../agents/records/throttle.ts';
import { stableDetail } from '../agents/screen/detail.ts';
import { readDialog } from '../agents/screen/dialog.ts';
import { type Reading as RuleReading, readScreen } from '../agents/screen/read.ts';
import type { Start } from '../agents/usage/meter.ts';
import type { Stall } from '../core/records.ts';
import { oneLine } from '../core/text.ts';
import type { Dialog, Reading } from '../core/view/types.ts';
import type { Activity } from '../core/words.ts';
import type { Screen } from '../panes/watch.ts';
import { mask } from '../secrets/known.ts';

/** Output this recent is work, where no rule says better. */
const RECENT_MS = 4000;
/** A hook comes before its screen is drawn, and is believed over the screen for a moment. */
const DRAWN_MS = 300;
const HOOK_MS = 1500;
/** Between two tool calls, and while it starts, an agent can look idle or errored without being so. */
const STEADY_MS = 2000;
const STEADY_UNCONFIRMED_MS = 10_000;
/** Until its first message is taken in, a resumed CLI may show the trouble on which the last attempt ended. */
const RESUMING_MS = 60_000;
const MOST_LAST_WORDS = 600;

/** Makes one activity of a pane's screen, its agent's hooks and record, and its heartbeats, which decide nothing. */
export function trackLiveness(agent: Agent, startedAt: number, start: Start | null) {
  const knowsIdle = agent.rules.some(({ activity }) => activity === 'idle');
  let screen: Screen | null = null;
  let ruled: RuleReading | null = null;
  let dialog: Dialog | null = null;
  let hook: { activity: Activity; reason: string; at: number } | null = null;
  let standing = UNSPOKEN;
  const throttles: { shown?: Throttle | null; recorded?: (Throttle & { detail: string }) | null } = {};
  let turnEnded = false;
  /** The stop hook reminds nobody while a person is attached, so afterwards that is the supervisor's to do. */
  let endedAttended = false;
  let hasWorked = false;
  let spokenToAt = 0;
  let heartbeat: Reading['heartbeat'] = null;
  let current: { activity: Activity; since: number } = { activity: 'starting', since: startedAt };

  function judge(now: number): { activity: Activity; reason: string } {
    const seen = judgePane(now);
    // A CLI that sits out a usage limit can look as if it worked, or asked.
    const isStopped = seen.activity === 'errored' || seen.activity === 'idle' || seen.activity === 'unknown';
    if (seen.activity !== 'throttled' && throttles.recorded && (isStopped || throttles.recorded.limit))
      return { activity: 'throttled', reason: 'its record ends in a request that was turned away' };
    return seen;
  }

  function judgePane(now: number): { activity: Activity; reason: string } {
    if (hook && (!ruled || now - hook.at < HOOK_MS))
      return { activity: hook.activity, reason: `hook ${hook.reason}` };
    if (ruled) return ruled;
    if (!screen?.hasPrinted)
      return { activity: 'starting', reason: 'its process is alive, and has printed nothing yet' };
    const silence = Math.max(0, now - screen.lastOutputAt);
    if (silence < RECENT_MS)
      return { activity: 'working', reason: `output ${(silence / 1000).toFixed(1)} s ago` };
    if (knowsIdle) return { activity: 'unknown', reason: 'no new output, and no rule matches the screen' };
    return { activity: 'idle', reason: 'its process is alive, with no new output' };
  }

  function reading(now: number, quietMinutes: number | null): Reading {
    // The clock was set back.
    if (now < current.since) current.since = now;
    if (now < spokenToAt) spokenToAt = now;
    if (hook && now < hook.at) hook.at = now;
    const { activity, reason } = judge(now);
    if (activity !== current.activity) current = { activity, since: now };
    const lastOutputAt = screen?.lastOutputAt ?? startedAt;
    const quiet =
      quietMinutes !== null && now - lastOutputAt >= quietMinutes * 60_000 && activity !== 'throttled';
    return { ...current, reason, dialog, heartbeat, quietSince: quiet ? lastOutputAt : null };
  }

  /** Call it after `reading`. Silence alone is never a stall: only a rule or a hook can say that a turn ended. */
  function stall(now: number): Stall | null {
    const { activity, since } = current;
    const detail = (ruled?.activity === activity && ruled.detail) || activity;
    if (activity === 'needs-input') return { kind: 'dialog', detail };
    const isResuming = start?.conversation && !standing.isSpokenTo && now - start.at < RESUMING_MS;
    const isSteady = now - since >= STEADY_MS && !isResuming;
    if (activity === 'throttled') {
      const throttle = throttles.recorded ?? { detail, ...throttles.shown };
      return throttles.recorded || isSteady || !(throttle.limit || isResuming)
        ? { kind: 'throttled', ...throttle }
        : null;
    }
    if (activity === 'errored') return isSteady ? { kind: 'errored', detail } : null;
    if (activity !== 'idle' || !knowsIdle) return null;
    const confirmed =
      since >= spokenToAt && (agent.hasStopHook ? turnEnded : hasWorked || standing.lastWords);
    if (now - Math.max(since, spokenToAt) < (confirmed ? STEADY_MS : STEADY_UNCONFIRMED_MS)) return null;
    return { kind: agent.hasStopHook && !endedAttended ? 'waiting' : 'idle', detail: unreported(standing) };
  }

  return {
    reading,
    stall,
    /** Whether the agent's CLI is trying again by itself. */
    isRetrying: (): boolean => ruled?.retrying ?? false,
    title: (): string => screen?.title ?? '',
    see(next: Screen, now: number): void {
      const changed = next.text !== screen?.text || next.title !== screen.title;
      screen = next;
      if (!changed) return;
      const found = readScreen(agent, next);
      if (found.detail !== ruled?.detail || found.activity !== ruled.activity) {
        const text = found.activity === 'throttled' && found.detail;
        throttles.shown = text ? throttleIn({ text, at: next.lastOutputAt }, start?.zone) : null;
      }
      ruled = found.activity === 'unknown' ? null : found;
      hasWorked ||= found.activity === 'working';
      const shown = found.activity === 'needs-input' ? readDialog(agent, next) : null;
      dialog = shown && {
        question: shown.question,
        options: shown.options.map(({ label }) => label),
        fingerprint: shown.fingerprint,
      };
      if (hook && ruled && (ruled.activity === hook.activity || now - hook.at > DRAWN_MS)) hook = null;
    },
    hear(activity: Activity, reason: string, now: number): void {
      hook = { activity, reason, at: now };
      turnEnded = activity === 'idle';
      endedAttended = turnEnded && screen?.attached === true;
    },
    learn(next: Standing): void {
      if (next.failure !== standing.failure) {
        const throttle = next.failure && throttleIn(next.failure, start?.zone);
        const detail = stableDetail(mask(next.failure?.text ?? ''), 'throttled') ?? 'throttled';
        throttles.recorded = throttle && { ...throttle, detail };
      }
      standing = next;
    },
    speakTo(now: number): void {
      spokenToAt = now;
    },
    beat(note: string, now: number): void {
      heartbeat = { at: now, note };
    },
  };
}

function unreported({ lastWords }: Standing): string {
  const words = oneLine(mask(lastWords), Number.POSITIVE_INFINITY);
  const end =
    words.length > MOST_LAST_WORDS
      ? `…${words.slice(-MOST_LAST_WORDS).replace(/^\S*\s|^\p{Cs}/u, '')}`
      : words;
  return `it ended its turn with no report${end && `, saying: ${end}`}`;
}
