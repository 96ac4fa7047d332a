import { plainText } from '../../core/text.ts';

// No live part is larger, and the bounds keep every pattern cheap on any input.
const MOST_LINES = 150;
const MOST_COLUMNS = 500;

/** The screen's last lines, in the form that a layout takes. */
export function screenLines(text: string): string[] {
  return plainText(text)
    .trimEnd()
    .split('\n')
    .slice(-MOST_LINES)
    .map((line) => line.slice(0, MOST_COLUMNS).trimEnd());
}

export const lastLines = (lines: string[], count: number): string =>
  lines.filter(Boolean).slice(-count).join('\n');

/** The index of the last line above `end` that matches, or -1. */
export const lastAbove = (lines: string[], end: number, pattern: RegExp): number =>
  lines.findLastIndex((line, index) => index < end && pattern.test(line));

/** The paragraph that starts at the last line above `end` that matches. */
export function lastEntry(lines: string[], end: number, start: RegExp): string {
  const first = lastAbove(lines, end, start);
  if (first < 0) return '';
  const entry = lines.slice(first, end);
  // A hint set against the right edge belongs to no entry.
  const past = entry.findIndex((line, index) => index > 0 && /^$|^ {12}/.test(line));
  return (past < 0 ? entry : entry.slice(0, past)).join('\n');
}

/** An input box: the index of its first line, what it holds, and what is below it. */
export type Box = { top: number; typed: string; border?: string; footer: string };

const RULE = /^─{3}/;

/** An input box between two horizontal rules, with `prompt` before what is typed. */
export function ruledBox(lines: string[], prompt: RegExp): Box | null {
  const bottom = lastAbove(lines, lines.length, RULE);
  const top = lastAbove(lines, bottom, RULE);
  if (top < 0 || !prompt.test(lines[top + 1] ?? '')) return null;
  const typed = lines.slice(top + 1, bottom).join('\n');
  return {
    top,
    typed: typed.replace(prompt, '').trim(),
    border: lines[bottom],
    footer: lines.slice(bottom + 1).join('\n'),
  };
}

/** A placeholder counts even when a narrow pane wraps it or cuts it short. */
export function withoutPlaceholder(typed: string, placeholders: string[]): string {
  const shown = typed.replace(/\s+/g, '');
  const isShown = (placeholder: string): boolean => {
    const whole = placeholder.replaceAll(' ', '');
    return shown === whole || (shown.endsWith('…') && whole.startsWith(shown.slice(0, -1)));
  };
  return placeholders.some(isShown) ? '' : typed;
}
