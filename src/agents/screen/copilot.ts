import { lastAbove, lastEntry, ruledBox } from './lines.ts';
import { type Layout, LIMITED, PRESENT, type Rule } from './rule.ts';

const LOW_PANE = 10;

export const copilotLayout: Layout = (screen) => {
  // A long conversation has a scroll bar at its right.
  const lines = screen.map((line) => line.replace(/ *┃$/, ''));
  const last = lines.length - 1;
  if (/^[╰│]/.test(lines[last] ?? ''))
    return { dialog: lines.slice(lastAbove(lines, last, /^╭/) + 1).join('\n') };

  const box = ruledBox(lines, /^❯ ?/);
  if (!box) {
    // The form of a question stands between the same two rules.
    const bottom = lastAbove(lines, lines.length, /^─{3}/);
    const form = lines.slice(lastAbove(lines, bottom, /^─{3}/) + 1).join('\n');
    const isForm = /Copilot needs information|ctrl\+d\s+decline/.test(form);
    return isForm ? { dialog: form.replace('Copilot needs information.', '') } : {};
  }
  // The line above the box names the folder.
  const entry = lastEntry(lines, lastAbove(lines, box.top, /^$/), /^ [^\s[]/);
  // An entry that begins above a pane of some height is an answer. In a low one it may be an error.
  const status = entry || box.top > LOW_PANE ? entry : undefined;
  return { input: box.typed, border: box.border, footer: box.footer, status };
};

const ERROR = /^ ✗ (?<detail>[\s\S]+)/;

export const copilotRules: Rule[] = [
  {
    name: 'copilot/limit-dialog',
    activity: 'throttled',
    when: { dialog: /Switch to auto mode\?[\s\S]*(?<detail>You've been rate limited)/ },
  },
  { name: 'copilot/dialog', activity: 'needs-input', when: { dialog: PRESENT } },
  { name: 'copilot/spinner', activity: 'working', when: { footer: /^ [●◉◎○] / } },
  {
    name: 'copilot/limit',
    activity: 'throttled',
    when: { status: new RegExp(`^(?=[^]*(?:${LIMITED.source}))${ERROR.source}`, 'i') },
  },
  { name: 'copilot/error', activity: 'errored', when: { status: ERROR } },
  { name: 'copilot/prompt', activity: 'idle', when: { footer: /\S/, status: PRESENT } },
];
