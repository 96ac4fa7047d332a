import { lastAbove } from './lines.ts';
import { type Layout, LIMITED, PRESENT, type Rule } from './rule.ts';

const BAR = /^ *┃/;

export const opencodeLayout: Layout = (screen) => {
  // A window such as the one for an API key is drawn over the conversation, with `esc` in its corner.
  const heading = screen.find((line) => line.endsWith(`${' '.repeat(10)}esc`));
  if (heading) return { dialog: heading.slice(0, -3).trim().split(/ {3,}/).at(-1) };

  const bottom = lastAbove(screen, screen.length, /^ *╹/);
  if (bottom < 0) {
    const dialog = barredBlock(screen, screen.length).lines.join('\n');
    return /Permission required|Allow once|enter\s+(?:confirm|submit)|esc\s+dismiss/.test(dialog)
      ? { dialog }
      : {};
  }
  // A wide pane has a sidebar to the right of the input box.
  const border = /^ *╹▀*/.exec(screen[bottom] ?? '')?.[0] ?? '';
  const lines = screen.map((line) => (border.includes('▀') ? line.slice(0, border.length).trimEnd() : line));
  const box = barredBlock(lines, bottom);
  // The box's last line names the agent and the model.
  const typed = box.lines.slice(0, box.lines.lastIndexOf('')).join('\n').trim();
  const mark = lastAbove(lines, box.top, /\S/);
  const before = barredBlock(lines, lastAbove(lines, mark, /\S/) + 1).lines.join('\n');
  return {
    input: /^Ask anything/.test(typed) ? '' : typed,
    border,
    footer: lines.slice(bottom + 1).join('\n'),
    status: `${before.trim()}\n${lines[mark]?.trim() ?? ''}`,
  };
};

/** The lines with a bar at their left that end just above `end`, without the bar. */
function barredBlock(lines: string[], end: number): { top: number; lines: string[] } {
  const top = lines.findLastIndex((line, index) => index < end && !BAR.test(line)) + 1;
  return { top, lines: lines.slice(top, end).map((line) => line.replace(/^ *┃ {0,2}/, '')) };
}

// A turn that ended well has its duration at the end of the line that begins with ▣.
// A command that the pane's closure cut off, as it does `done`, still has its spinner when it is reopened.
const FAILED_TURN =
  /^(?<detail>[^$#←→\u2800-\u28ff\n][\s\S]*)\n▣ (?!.*· (?:\d[\d.]*(?:ms|[smh])\b|interrupted)).*$/;

export const opencodeRules: Rule[] = [
  { name: 'opencode/dialog', activity: 'needs-input', when: { dialog: PRESENT } },
  {
    name: 'opencode/rate-limit-retry',
    activity: 'throttled',
    when: { footer: new RegExp(`^ *[⬝■]+(?=[^]*(?:${LIMITED.source}))(?<detail>[^[\\n]*)`, 'i') },
    retrying: true,
  },
  {
    name: 'opencode/progress-bar',
    activity: 'working',
    when: { footer: /^ *[⬝■]{2}|esc (?:again to )?interrupt/m },
  },
  {
    name: 'opencode/rate-limit',
    activity: 'throttled',
    when: { status: new RegExp(`^(?=[^]*(?:${LIMITED.source}))${FAILED_TURN.source}`, 'i') },
  },
  { name: 'opencode/error', activity: 'errored', when: { status: FAILED_TURN } },
  { name: 'opencode/turn-ended', activity: 'idle', when: { status: /^▣ /m, footer: /\S/ } },
  { name: 'opencode/home', activity: 'idle', when: { footer: /^ *tab agents/ } },
];
