import type { Activity } from '../../core/words.ts';
import type { Agent } from '../adapter.ts';
import { stableDetail } from './detail.ts';
import { parseDialog } from './dialog.ts';
import { lastLines, screenLines } from './lines.ts';
import type { Patterns, Screen } from './rule.ts';

export type Reading = {
  activity: Activity;
  /** Names the rule that decided. */
  reason: string;
  /** A dialog's question, the limit that was met, or an error in words that are the same each time. */
  detail: string | null;
  /** The CLI tries again by itself, so a throttled agent need not be told to go on. */
  retrying: boolean;
};

const USUAL_LAST_LINES = 5;

/** What the agent is doing, by the first of its rules that holds. */
export function readScreen(agent: Agent, screen: Screen): Reading {
  const lines = screenLines(screen.text);
  const parts = agent.adapter.layout(lines);
  const title = screen.title.trim();

  for (const rule of agent.rules) {
    const textOf = (part: keyof Patterns): string | undefined => {
      if (part === 'tail') return lastLines(lines, rule.lastLines ?? USUAL_LAST_LINES);
      return part === 'title' ? title : parts[part];
    };
    const matches = (patterns: Patterns = {}) =>
      Object.entries(patterns).map(([part, pattern]) => {
        const text = textOf(part as keyof Patterns);
        return text === undefined ? null : pattern.exec(text);
      });

    const found = matches(rule.when);
    if (!found.every((match) => match !== null) || matches(rule.unless).some(Boolean)) continue;

    const { activity, retrying = false } = rule;
    const reason = `rule ${rule.name}`;
    if (activity === 'working' || activity === 'idle') return { activity, reason, detail: null, retrying };
    const detail =
      found.find((match) => match.groups?.detail)?.groups?.detail ??
      (rule.when.dialog ? parseDialog(parts.dialog ?? '').question : matchedText(found[0], rule.when));
    return { activity, reason, detail: stableDetail(detail, activity), retrying };
  }
  return { activity: 'unknown', reason: 'no rule matches the screen', detail: null, retrying: false };
}

/** `unknown` is for an agent whose screen gives no way to tell. */
export type InputBox = 'empty' | 'half-typed' | 'absent' | 'unknown';

/** Whether a message can be typed without landing in a dialog or on someone's text. */
export function readInputBox(agent: Agent, screen: Screen): InputBox {
  const { input, dialog } = agent.adapter.layout(screenLines(screen.text));
  if (input !== undefined) return input ? 'half-typed' : 'empty';
  return dialog !== undefined || readScreen(agent, screen).activity === 'needs-input' ? 'absent' : 'unknown';
}

/** The whole part that matched; of the last lines, which hold other things too, only the matching one. */
function matchedText(match: RegExpExecArray | undefined, when: Patterns): string {
  if (!match) return '';
  if (!when.tail) return match.input;
  const start = match.input.lastIndexOf('\n', match.index) + 1;
  const end = match.input.indexOf('\n', match.index + match[0].length);
  return match.input.slice(start, end < 0 ? undefined : end);
}
