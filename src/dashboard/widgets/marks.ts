import type { Usage } from '../../core/records.ts';
import { counted, oneLine } from '../../core/text.ts';
import type { UnitState } from '../../core/unit/states.ts';
import type { Attention, Flags, UnitView } from '../../core/view/types.ts';
import type { Activity } from '../../core/words.ts';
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
  parked: ['□', 'warn'],
};

export const stateMark = (state: UnitState): Span => span(`${STATES[state][0]} ${state}`, STATES[state][1]);

const ACTIVITIES: Record<Activity, string> = {
  starting: 'dim',
  working: 'good',
  idle: 'warn',
  'needs-input': 'warn bold',
  throttled: 'warn',
  errored: 'bad',
  exited: 'bad',
  unknown: 'dim',
};

export const activityMark = (activity: Activity): Span => span(activity, ACTIVITIES[activity]);

const ALARMS: Attention['kind'][] = ['incident', 'stopped', 'trust', 'setup'];

export const kindMark = ({ kind }: Attention): Span => span(kind, ALARMS.includes(kind) ? 'bad' : 'warn');

export const passMark = (pass: boolean): Span => (pass ? span('✓', 'good') : span('✗', 'bad'));

export const cursorMark = (selected: boolean): Span => span(selected ? '▸' : ' ', 'accent bold');

export const DOT = span(' · ', 'dim');

/** A time in three cells or so: `45s`, `12m`, `3h`, `2d`. */
export function age(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** Empty where nothing is known, which is never shown as 0. */
export function cost({ usd, tokens }: Usage): string {
  const thousands = tokens !== null && tokens >= 10_000 ? `${Math.round(tokens / 1000)}k tokens` : null;
  const parts = [
    usd !== null && `$${usd.toFixed(2)}`,
    thousands ?? (tokens !== null && counted(tokens, 'token')),
  ];
  return parts.filter(Boolean).join(', ');
}

const CHECKS = { pending: ['…', 'warn'], passed: ['✓', 'good'], failed: ['✗', 'bad'] } as const;

export function pullMark({ github: { pull } }: UnitView, form: 'short' | 'long'): Line {
  if (!pull) return [];
  const [sign, style] = CHECKS[pull.checks];
  return [span(`#${pull.number} `), span(form === 'short' ? sign : `checks ${pull.checks}`, style)];
}

/** The flags that apply, in the order in which a unit earns them. */
export function pipeline(flags: Flags): Line {
  const marks = Object.entries(flags)
    .filter(([, value]) => value !== null)
    .map(([flag, value]) => [span(`${value ? '✓' : '○'}\u00a0${flag}`, value ? 'good' : 'dim')]);
  return joined(marks, span('  '));
}

export function keyHint(key: string, word: string, label = key): Line {
  const click = { kind: 'key', key } as const;
  return [span(label, 'accent bold', click), span(` ${word}`, '', click)];
}

/** Someone's words on one line; nothing where there are none. */
export const said = (text: string | null | undefined, style = ''): Line =>
  text ? [span(oneLine(text), style)] : [];
