import type { Usage } from '../../core/records.ts';
import { counted, oneLine } from '../../core/text.ts';
import type { UnitState } from '../../core/unit/states.ts';
import { describeCost } from '../../core/usage.ts';
import type { Attention, Flags, UnitView } from '../../core/view/types.ts';
import type { ParkClass, ShownActivity } from '../../core/words.ts';
import type { Reader } from '../model/page.ts';
import { stateWord } from '../model/words.ts';
import { joined, type Line, type Span, span } from '../text/line.ts';

// Each state has its word and its sign. Colour only repeats them.
const STATES: Record<UnitState, [sign: string, style: string]> = {
  triaging: ['◔', 'review'],
  queued: ['○', 'dim'],
  held: ['◌', 'warn'],
  building: ['●', 'busy'],
  stopped: ['■', 'bad'],
  verifying: ['◐', 'accent'],
  built: ['◇', 'accent'],
  reviewing: ['◑', 'review'],
  reviewed: ['◆', 'good'],
  rejected: ['✗', 'bad'],
  checking: ['◒', 'accent'],
  merging: ['◕', 'good'],
  merged: ['✓', 'good'],
  delivered: ['✓', 'good'],
  answered: ['✓', 'good'],
  planning: ['◔', 'review'],
  unplanned: ['■', 'bad'],
  proposed: ['◇', 'accent'],
  accepted: ['✓', 'good'],
  declined: ['□', 'dim'],
  parked: ['□', 'warn'],
};

export const stateMark = (unit: UnitView): Span =>
  span(`${STATES[unit.state][0]} ${stateWord(unit)}`, STATES[unit.state][1]);

const ACTIVITIES: Record<ShownActivity, string> = {
  starting: 'dim',
  working: 'good',
  idle: 'warn',
  'needs-input': 'warn bold',
  throttled: 'warn',
  errored: 'bad',
  exited: 'bad',
  unknown: 'dim',
  unreachable: 'bad',
  pending: 'warn',
};

/** A pane that waits for a person is called by what it waits for, as in the inbox. */
export const activityMark = (activity: ShownActivity, item?: Attention): Span =>
  item ? needMark(item) : span(activity === 'needs-input' ? 'needs you' : activity, ACTIVITIES[activity]);

const ALARMS: Attention['kind'][] = ['incident', 'unreachable', 'stopped', 'trust', 'setup'];
const MERE_STATES: Attention['kind'][] = ['approval', 'merge', 'stopped'];

/** The item says no more than its unit's state does. */
export const isMereState = ({ kind }: Attention): boolean => MERE_STATES.includes(kind);

export const needMark = (item: Attention, unit?: UnitView): Span =>
  span(unit && isMereState(item) ? stateWord(unit) : item.kind, ALARMS.includes(item.kind) ? 'bad' : 'warn');

const PARKS: Record<ParkClass, string> = {
  'needs-human': 'needs you',
  refuted: 'refuted',
  duplicate: 'duplicate',
  'externally-resolved': 'solved elsewhere',
  'externally-covered': 'covered elsewhere',
  'out-of-scope': 'out of scope',
  'code-closed': 'closed in code',
};

export const parkWord = (park: { class: ParkClass }): string => PARKS[park.class];

const short = (lines: number): string => (lines < 10_000 ? `${lines}` : `${Math.round(lines / 1000)}k`);

export const sizeMark = ({ added, removed }: { added: number; removed: number }): Line => [
  span(`+${short(added)}`, 'good'),
  span(` -${short(removed)}`, removed > 0 ? 'bad' : 'dim'),
];

export const passMark = (pass: boolean): Span => (pass ? span('✓', 'good') : span('✗', 'bad'));

export const cursorMark = (selected: boolean): Span => span(selected ? '▸' : ' ', 'accent bold');

export const searchMark = ({ search, match }: Reader): Line =>
  search ? [match === null ? span(`/${search} not found`, 'bad') : span(`/${search}`, 'warn')] : [];

export const DOT = span(' · ', 'dim');

/** A time in three cells or so: `45s`, `12m`, `3h`, `2d`. */
export function age(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** Exact, where `age` rounds down: `40s`, `1m20s`, `1h30m`. */
export function elapsed(seconds: number): string {
  const parts = [`${Math.floor(seconds / 3600)}h`, `${Math.floor(seconds / 60) % 60}m`, `${seconds % 60}s`];
  return parts.filter((part) => !part.startsWith('0')).join('') || '0';
}

/** Empty where nothing is known, which is never shown as 0. */
export function cost(usage: Usage): string {
  const { tokens } = usage;
  const thousands = tokens !== null && tokens >= 10_000 ? `${Math.round(tokens / 1000)}k tokens` : null;
  const parts = [describeCost(usage), thousands ?? (tokens !== null && counted(tokens, 'token'))];
  return parts.filter(Boolean).join(', ');
}

const CHECKS = { pending: ['…', 'warn'], passed: ['✓', 'good'], failed: ['✗', 'bad'] } as const;

export function pullMark({ github: { pull } }: UnitView, form: 'short' | 'long'): Line {
  if (!pull) return [];
  const [sign, style] = CHECKS[pull.checks];
  return [span(`#${pull.number} `), span(form === 'short' ? sign : `checks ${pull.checks}`, style)];
}

export const devLine = ({ dev }: UnitView): Line =>
  dev ? [span('running at ', 'dim'), span(dev.address ?? 'no address yet', 'busy bold')] : [];

const STEPS: Record<keyof Flags, string> = {
  BUILD_DONE: 'verified',
  PR_OPEN: 'pull request',
  BOT: 'bots answered',
  REVIEWED: 'reviewed',
  MERGED: 'merged',
  WT_CLEAN: 'cleaned up',
  FOLLOWED_UP: 'followed up',
};

/** The steps that apply, in the order in which a unit takes them. */
export function pipeline({ flags, unchecked }: UnitView): Line {
  const marks = (Object.keys(flags) as (keyof Flags)[])
    .filter((flag) => flags[flag] !== null)
    .map((flag) => {
      const step = flag === 'BUILD_DONE' && unchecked ? 'built' : STEPS[flag];
      return [
        span(`${flags[flag] ? '✓' : '○'} ${step}`.replaceAll(' ', '\u00a0'), flags[flag] ? 'good' : 'dim'),
      ];
    });
  return joined(marks, span('  '));
}

export function keyHint(key: string, word: string, label = key): Line {
  const click = { kind: 'key', key } as const;
  return [span(label, 'accent bold', click), span(` ${word}`, '', click)];
}

/** Someone's words on one line; nothing where there are none. */
export const said = (text: string | null | undefined, style = ''): Line =>
  text ? [span(oneLine(text), style)] : [];
