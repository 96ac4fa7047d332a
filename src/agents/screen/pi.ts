import { lastAbove } from './lines.ts';
import { type Layout, LIMITED, PRESENT, type Rule } from './rule.ts';

/** The rule above the input box carries the spinner. */
const RULE = /^──/;
const CONTEXT_USED = /(?:%|\?)\/\d[\d.]*[kM]?/;
const LOW_PANE = 10;

export const piLayout: Layout = (lines) => {
  const bottom = lastAbove(lines, lines.length, RULE);
  const top = lastAbove(lines, bottom, RULE);
  if (bottom < 0) return {};
  const inside = lines.slice(top + 1, bottom).join('\n');
  if (/^ *↑↓ navigate|^ *enter submit|escape\/ctrl\+c\s+cancel$/m.test(inside)) {
    return { dialog: inside.replace(/^( *)→ /m, '$1❯ ') };
  }
  const below = lines.slice(bottom + 1).join('\n');
  if (top < 0 || !CONTEXT_USED.test(below)) return {};

  const end = lastAbove(lines, top, /\S/) + 1;
  const blank = lastAbove(lines, end, /^$/);
  const paragraph = lines.slice(blank + 1, end).join('\n');
  return {
    input: inside.trim(),
    border: lines[bottom],
    footer: lines[top],
    // What begins above a low pane may be an error.
    status: blank < 0 && top < LOW_PANE ? undefined : paragraph.replace(/\n If this looks like[\s\S]*/, ''),
  };
};

const ERROR = /^ Error: (?:Retry failed after \d+ attempts:\s)?(?<detail>[\s\S]+)/;
const LIMIT = new RegExp(`^(?=[^]*(?:${LIMITED.source}))${ERROR.source}`, 'i');

export const piRules: Rule[] = [
  { name: 'pi/dialog', activity: 'needs-input', when: { dialog: PRESENT } },
  {
    name: 'pi/limit-retry',
    activity: 'throttled',
    when: { status: LIMIT, footer: /Retrying/ },
    retrying: true,
  },
  { name: 'pi/spinner', activity: 'working', when: { footer: /^── [\u2800-\u28ff]/ } },
  { name: 'pi/limit', activity: 'throttled', when: { status: LIMIT } },
  { name: 'pi/error', activity: 'errored', when: { status: ERROR } },
  { name: 'pi/prompt', activity: 'idle', when: { footer: /^───/, status: PRESENT } },
];
