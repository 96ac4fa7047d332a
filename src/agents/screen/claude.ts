import { lastAbove, lastEntry, ruledBox, withoutPlaceholder } from './lines.ts';
import { type Layout, LIMITED, type Rule } from './rule.ts';

const PLACEHOLDERS = [
  'Once fixed, send a message',
  'Send a message to try again',
  'Press up to edit queued messages',
];

export const claudeLayout: Layout = (lines) => {
  const box = ruledBox(lines, /^[❯!](?:\s|$)/);
  if (box) {
    const input = /^Try "[^"]*["…]$/.test(box.typed) ? '' : withoutPlaceholder(box.typed, PLACEHOLDERS);
    return { input, border: box.border, footer: box.footer, status: lastEntry(lines, box.top, /^ ?\S/) };
  }
  // A dialog opens with a rule, and may have a second one among its options.
  const firstOption = lastAbove(lines, lines.length, /^ *(?:❯ )?1\. /);
  const rule = lastAbove(lines, lines.length, /^[─▔]{3}/);
  const splitsOptions = /^ *(?:❯ )?[2-9]\. /.test(lines[rule + 1] ?? '');
  const dialog = lines.slice((splitsOptions ? lastAbove(lines, firstOption, /^─{3}/) : rule) + 1).join('\n');
  const note = lastAbove(lines, rule, /^ *⎿/);
  return /^ +❯ \S|^❯ \d\. |\b(?:esc|enter)\s+to\s+(?:cancel|exit|confirm|continue|select)/im.test(dialog)
    ? { dialog, status: note < 0 ? '' : lines.slice(note, rule).join('\n') }
    : {};
};

const SPINNER = /^[·✢✳✶✻✽*] /;
const LIMIT_MENU = /^ *(?:❯ )?\d\. (?<detail>Stop and wait for\s+limit[\s\S]*)/m;
const LIMIT_NOTE = /⎿\s+(?<detail>You['’](?:ve hit your|re out of)\s[\s\S]*)/;

export const claudeRules: Rule[] = [
  { name: 'claude/limit-menu', activity: 'throttled', when: { status: LIMIT_NOTE, dialog: LIMIT_MENU } },
  { name: 'claude/limit-menu-alone', activity: 'throttled', when: { dialog: LIMIT_MENU } },
  { name: 'claude/dialog', activity: 'needs-input', when: { dialog: /\S/ } },
  {
    name: 'claude/usage-limit',
    activity: 'throttled',
    when: { footer: /⚠ (?<detail>Usage limit.*)/ },
    retrying: true,
  },
  {
    name: 'claude/rate-limit-retry',
    activity: 'throttled',
    when: { status: /^[·✢✳✶✻✽*] (?:Rate limited|(?:429|503|529)\b|Overloaded)/ },
    retrying: true,
  },
  { name: 'claude/interrupt-hint', activity: 'working', when: { footer: /· esc to i/ } },
  { name: 'claude/title-spinner', activity: 'working', when: { title: /^[◐◑◒◓\u2800-\u28ff] / } },
  {
    name: 'claude/spinner',
    activity: 'working',
    when: { status: new RegExp(`${SPINNER.source}.*(?:…|retrying)`) },
    unless: { status: /^\S \S+ for \d/ },
  },
  {
    name: 'claude/rate-limit',
    activity: 'throttled',
    when: { status: new RegExp(`^(?=∷)[^]*(?:${LIMITED.source})`, 'i') },
  },
  { name: 'claude/limit', activity: 'throttled', when: { status: new RegExp(`^❯[^]*${LIMIT_NOTE.source}`) } },
  {
    name: 'claude/error',
    activity: 'errored',
    when: { status: /^∷ [\s\S]*(?:Error|\/login|Credit balance)/ },
  },
  { name: 'claude/turn-ended', activity: 'idle', when: { status: /^✻ \S+ for \d|⎿\s+Interrupted/ } },
  { name: 'claude/shortcuts-hint', activity: 'idle', when: { footer: /\? for shortcuts/ } },
  // In a narrower pane the hint to interrupt could be cut off, and typed text hides it.
  {
    name: 'claude/empty-input',
    activity: 'idle',
    when: { input: /^$/, border: /^.{80}/ },
    unless: { status: /^❯/ },
  },
];
