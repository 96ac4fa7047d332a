import type { ScreenRule } from '../../core/screen-rule.ts';

export type Screen = { text: string; title: string };

/** The live parts of a screen. A part that is not there is `undefined`, and no pattern matches it. */
type Parts = {
  /** What is typed in the input box, without its placeholder. */
  input?: string;
  /** The input box's lower border, which is as wide as the pane. */
  border?: string;
  /** The hints beside the input box. */
  footer?: string;
  /** The last thing shown above the input box: a spinner, an error, the end of an answer. */
  status?: string;
  /** What stands in place of the input box. */
  dialog?: string;
};

/** Finds the live parts in a screen's lines, which have no trailing spaces and end with a non-blank one. */
export type Layout = (lines: string[]) => Parts;

export type Patterns = Partial<Record<keyof Parts | 'title' | 'tail', RegExp>>;

/** Holds when every pattern of `when` matches its part and none of `unless` does. */
export type Rule = {
  name: string;
  activity: ScreenRule['activity'];
  when: Patterns;
  unless?: Patterns;
  /** The number of non-blank lines in the part `tail`. */
  lastLines?: number;
  /** The CLI tries again by itself. */
  retrying?: true;
};

export const PRESENT = /^/;

/** How model providers say that they have too much to do. */
export const OVERLOADED = /\b(?:529|503)\b|overloaded|at\s+capacity|high\s+demand|server\s+is\s+busy/i;

/** How they word any refusal that passes with time. */
export const LIMITED = new RegExp(
  String.raw`\b429\b|rate.?limit|usage\s+limit|too\s+many\s+requests|\bquota\b|resource.exhausted|hit\s+your\s[^\n]{0,30}limit|${OVERLOADED.source}`,
  'i',
);

export function compileRule({ name, activity, screen, title, unless, lastLines }: ScreenRule): Rule {
  const compile = (part: keyof Patterns, source?: string): Patterns =>
    source === undefined ? {} : { [part]: new RegExp(source, 'mu') };
  return {
    name,
    activity,
    lastLines,
    when: { ...compile('tail', screen), ...compile('title', title) },
    unless: compile('tail', unless),
  };
}
