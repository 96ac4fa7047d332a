import { lastAbove, lastEntry, withoutPlaceholder } from './lines.ts';
import { type Layout, LIMITED, PRESENT, type Rule } from './rule.ts';

const PROMPT = /^ ?[>!*](?: |$)/;

export const geminiLayout: Layout = (lines) => {
  // Past messages look like the input box, but only the box has a rule just above it.
  const prompt = lastAbove(lines, lines.length, PROMPT);
  const rule = lines.findIndex((line, index) => index < prompt && index >= prompt - 6 && /^─{3}/.test(line));
  const frameEnd = lastAbove(lines, lines.length, /^ ?╰─/);
  if (rule >= 0 && frameEnd < prompt) {
    const past = lines.findIndex((line, index) => index > prompt && !/^ {3}/.test(line));
    const typed = lines.slice(prompt, past < 0 ? undefined : past).join('\n');
    return {
      input: withoutPlaceholder(typed.replace(PROMPT, '').trim(), ['Type your message or @path/to/file']),
      border: lines[rule],
      footer: lines.slice(Math.max(0, rule - 3), rule).join('\n'),
      status: lastEntry(lines, rule, /^(?!ℹ This request|⚠)\S|^ > /),
    };
  }
  // Only warnings and hints are drawn below a dialog.
  if (
    frameEnd < 0 ||
    !/^(?:⚠|Press Ctrl|$)/.test(
      lines
        .slice(frameEnd + 1)
        .join('')
        .trim(),
    )
  )
    return {};
  return { dialog: lines.slice(lastAbove(lines, frameEnd, /^ ?╭─/) + 1, frameEnd).join('\n') };
};

export const geminiRules: Rule[] = [
  {
    name: 'gemini/usage-limit',
    activity: 'throttled',
    when: {
      dialog:
        /^│ +(?<detail>(?:Usage limit reached|We are currently experiencing high demand)[^/]*)[\s\S]*\d\. Stop|\. Keep trying/m,
    },
  },
  {
    name: 'gemini/spending-cap',
    activity: 'throttled',
    when: { dialog: /spend(?:ing)? cap[\s\S]*\d\. Switch to / },
  },
  {
    name: 'gemini/dialog',
    activity: 'needs-input',
    when: { dialog: /│ [● ] +\d\. |Enter to|Esc to|Press 'r'/ },
  },
  {
    name: 'gemini/title-action',
    activity: 'needs-input',
    when: { title: /^✋ +(?<detail>Action Required)/ },
  },
  {
    name: 'gemini/rate-limit-retry',
    activity: 'throttled',
    when: { footer: /^ [\u2800-\u28ff] (?<detail>Rate limit reached)/m },
    retrying: true,
  },
  {
    name: 'gemini/spinner',
    activity: 'working',
    when: { footer: /^ [\u2800-\u28ff] |\(esc to cancel, \d/m },
  },
  {
    name: 'gemini/resuming',
    activity: 'working',
    when: { tail: /^[\u2800-\u28ff] Resuming session/m },
    lastLines: 7,
  },
  { name: 'gemini/title-working', activity: 'working', when: { title: /^[✦⏲] / } },
  {
    name: 'gemini/rate-limit',
    activity: 'throttled',
    when: { status: new RegExp(`^(?=✕)[^]*(?:${LIMITED.source})`, 'i') },
  },
  { name: 'gemini/error', activity: 'errored', when: { status: /^✕ / } },
  {
    name: 'gemini/title-ready',
    activity: 'idle',
    when: { title: /^◇ +Ready/, input: PRESENT },
    unless: { status: /^ ?> |^▀/ },
  },
  {
    name: 'gemini/shortcuts-hint',
    activity: 'idle',
    when: { footer: /^ +\? for shortcuts/m },
    unless: { status: /^ ?> |^▀/ },
  },
];
