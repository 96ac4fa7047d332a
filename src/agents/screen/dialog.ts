import { createHash } from 'node:crypto';
import { oneLine } from '../../core/text.ts';
import type { Agent } from '../adapter.ts';
import { screenLines } from './lines.ts';
import type { Screen } from './rule.ts';

/** `keys` are tmux key names, right for the screen that was read, to be pressed one at a time. */
type Option = { label: string; keys: string[] };

export type Dialog = {
  question: string;
  options: Option[];
  /** Equal for two readings only if they ask the same thing and offer the same options. */
  fingerprint: string;
  /** The keys that make a throttled agent try again, if the dialog offers that. */
  goOn: string[] | null;
};

const MOST_CHARACTERS = 500;
const FRAME = /[│┃╭╮╰╯─╌]/g;
const NUMBERED = /^ *(?:[❯›>●] )?(\d)[.)] +(.+)/;
const CURSOR = /^( *)[❯›>●] /;
const BUTTONS = /^ *Allow once +Allow always +Reject\b/;

/** The dialog that stands in place of the input box, if it has options to pick from. */
export function readDialog(agent: Agent, screen: Screen): Dialog | null {
  const { dialog } = agent.adapter.layout(screenLines(screen.text));
  if (dialog === undefined) return null;
  const { question, options } = parseDialog(dialog);
  if (options.length === 0) return null;
  const words = dialog.replace(FRAME, '').replace(/[\s❯›●]+/g, '');
  return {
    question,
    options,
    fingerprint: createHash('sha256').update(words).digest('hex').slice(0, 16),
    goOn: options.find(({ label }) => label === 'Keep trying')?.keys ?? null,
  };
}

export function parseDialog(text: string): Pick<Dialog, 'question' | 'options'> {
  const lines = text.split('\n').map((line) => line.replace(FRAME, ' ').trimEnd());
  const menu = buttons(lines) ?? numbered(lines) ?? pointed(lines);
  const whole = oneLine(lines.slice(0, menu?.first).join(' '), Number.POSITIVE_INFINITY);
  // The subject comes first and the question last, so a long command or diff is cut in the middle.
  const question =
    whole.length > MOST_CHARACTERS ? `${oneLine(whole, MOST_CHARACTERS - 100)} ${whole.slice(-99)}` : whole;
  return { question, options: menu?.options ?? [] };
}

type Menu = { first: number; options: Option[] } | null;

/** A digit picks its option wherever the cursor is, except in Codex's dialogs at start-up. */
function numbered(lines: string[]): Menu {
  const first = lines.findLastIndex((line) => NUMBERED.exec(line)?.[1] === '1');
  if (first < 0) return null;
  const rows: { label: string; hasCursor: boolean }[] = [];
  for (const line of lines.slice(first)) {
    const [, digit, label = ''] = NUMBERED.exec(line) ?? [];
    if (digit === String(rows.length + 1)) rows.push({ label, hasCursor: CURSOR.test(line) });
  }
  const cursor = rows.findIndex(({ hasCursor }) => hasCursor);
  const needsEnter = cursor >= 0 && lines.some((line) => /^ *enter (?:continue|confirm) · /.test(line));
  const options = rows.map(({ label }, index) => ({
    label,
    keys: needsEnter ? movesThenEnter(index - cursor) : [String(index + 1)],
  }));
  return options.length > 1 ? { first, options } : null;
}

/** Options without numbers: the lines that are in line with the cursor's. */
function pointed(lines: string[]): Menu {
  const cursor = lines.findLastIndex((line) => CURSOR.test(line));
  const indent = CURSOR.exec(lines[cursor] ?? '')?.[0].length;
  const isOption = (index: number): boolean => lines[index]?.search(/\S/) === indent;
  if (cursor < 0) return null;
  let first = cursor;
  let last = cursor;
  while (isOption(first - 1)) first--;
  while (isOption(last + 1)) last++;
  const options = lines
    .slice(first, last + 1)
    .map((line, index) => ({ label: line.slice(indent), keys: movesThenEnter(first + index - cursor) }));
  return options.length > 1 ? { first, options } : null;
}

/** A row of buttons shows its cursor by colour alone. It opens on the first, and Escape always rejects. */
function buttons(lines: string[]): Menu {
  const first = lines.findLastIndex((line) => BUTTONS.test(line));
  const options = [
    { label: 'Allow once', keys: ['Enter'] },
    { label: 'Allow always', keys: ['Right', 'Enter', 'Enter'] },
    { label: 'Reject', keys: ['Escape'] },
  ];
  return first < 0 ? null : { first, options };
}

const movesThenEnter = (rows: number): string[] => [
  ...Array<string>(Math.abs(rows)).fill(rows < 0 ? 'Up' : 'Down'),
  'Enter',
];
