import { type Box, lastAbove, lastEntry, ruledBox, withoutPlaceholder } from './lines.ts';
import { type Layout, LIMITED, type Rule } from './rule.ts';

// The wrapped lines of an error begin at the left edge too.
const ENTRY = /^[›•◦▸■⚠✔✗?] |^ +Worked for /;
const PROMPT = /^[›!](?: |$)/;
const KEY_HINT = /\benter\s+(?:to\s+)?(?:confirm|continue|submit|select)|\br\s+retry\b/i;

export const codexLayout: Layout = (lines) => {
  const asks =
    KEY_HINT.test(lines.slice(-3).join('\n')) || lines.slice(-12).some((line) => /^› \d\. /.test(line));
  const box = ruledBox(lines, PROMPT) ?? (asks ? null : shadedBox(lines));
  if (box) {
    const input = withoutPlaceholder(box.typed, ['Ask Codex to do anything']);
    return { input, border: box.border, footer: box.footer, status: lastEntry(lines, box.top, ENTRY) };
  }
  if (!asks) return {};
  // A dialog has no frame. It begins below the conversation's last entry and any running command.
  const entry = lastAbove(lines, lines.length, /^(?![›>] \d\. )\S|^ +▸ /);
  return { dialog: lines.slice(entry < 0 ? 0 : Math.max(entry, lines.indexOf('', entry))).join('\n') };
};

/** In some terminals the input box has no rules: it is the last entry, with only the footer below it. */
function shadedBox(lines: string[]): Box | null {
  const top = lastAbove(lines, lines.length, /^\S/);
  const bottom = lines.lastIndexOf('');
  const footer = lines.slice(bottom + 1).join('\n');
  if (!PROMPT.test(lines[top] ?? '') || bottom < top || !/·|\? for s/.test(footer)) return null;
  return { top, footer, typed: lines.slice(top, bottom).join('\n').replace(PROMPT, '').trim() };
}

const RUNNING = /\(\d+[smh][^()]{0,12}(?:•|…)/;

export const codexRules: Rule[] = [
  { name: 'codex/dialog', activity: 'needs-input', when: { dialog: /\S/ } },
  {
    name: 'codex/question',
    activity: 'needs-input',
    when: { status: /^ +\? \d+ question/m, tail: /^\? (?<detail>.+)(?![\s\S]*^\? )|$(?![\s\S])/m },
    lastLines: 20,
  },
  {
    name: 'codex/title-action',
    activity: 'needs-input',
    when: { title: /^\[ . \] (?<detail>Action Required)/ },
  },
  {
    name: 'codex/rate-limit-retry',
    activity: 'throttled',
    when: {
      status:
        /^[•◦] (?<detail>Server is busy)|^[•◦] Reconnecting.*\n +└ .*(?:\b(?:429|503|529)\b|[Rr]ate limit|overloaded)/,
    },
    retrying: true,
  },
  { name: 'codex/title-spinner', activity: 'working', when: { title: /^[\u2800-\u28ff] / } },
  { name: 'codex/timer', activity: 'working', when: { status: new RegExp(`^[•◦] .*${RUNNING.source}`) } },
  { name: 'codex/interrupt-hint', activity: 'working', when: { footer: /esc to i/ } },
  { name: 'codex/interrupted', activity: 'idle', when: { status: /^■ (?:Conversation|Turn)\s+interrupted/ } },
  {
    name: 'codex/rate-limit',
    activity: 'throttled',
    when: { status: new RegExp(`^(?=■)[^]*(?:${LIMITED.source})`, 'i') },
  },
  { name: 'codex/error', activity: 'errored', when: { status: /^■ / } },
  { name: 'codex/shortcuts-hint', activity: 'idle', when: { footer: /\? for s/ }, unless: { status: /^› / } },
  // While it works, the title has a spinner however narrow the pane is.
  { name: 'codex/still-title', activity: 'idle', when: { title: / \| /, status: /^[•▸] |^ +Worked for / } },
];
